"""Run graph algorithms of networkx, whose decorators compile functions and swap their code."""
import inspect
import json
import tempfile

import networkx as nx

club = nx.karate_club_graph()
print(club, nx.diameter(club), nx.shortest_path(club, 16, 26, weight="weight"), round(nx.average_clustering(club), 9))
print({n: round(c, 6) for n, c in nx.betweenness_centrality(club).items() if c > 0.1})
print([sorted(group) for group in nx.community.louvain_communities(club, seed=1)])
print(nx.minimum_spanning_tree(club).size("weight"), nx.maximum_flow_value(club, 0, 33, capacity="weight"))
print(nx.gnp_random_graph(8, 0.3, seed=2).edges, nx.check_planarity(nx.petersen_graph())[0])
steps = nx.DiGraph([("mix", "bake"), ("heat", "bake"), ("bake", "eat")])
print(list(nx.topological_sort(steps)), json.dumps(nx.node_link_data(steps)))
print(nx.is_isomorphic(nx.parse_gml(nx.generate_gml(steps)), steps), inspect.signature(nx.shortest_path))
with tempfile.TemporaryDirectory() as folder:
    nx.write_edgelist(club, f"{folder}/club.edges.gz")
    print(nx.read_edgelist(f"{folder}/club.edges.gz", nodetype=int))
