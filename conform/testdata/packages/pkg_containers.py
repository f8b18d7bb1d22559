"""Use more-itertools and sortedcontainers, and run the examples in their documentation strings."""
import doctest
import pickle

import more_itertools as mi
from sortedcontainers import SortedDict, SortedList, SortedSet, sorteddict, sortedlist, sortedset

print(list(mi.chunked(range(7), 3)), list(mi.collapse([1, [2, [3]]])), mi.nth_permutation("abcd", 3, 7))
numbers = SortedList(n * 7919 % 10007 for n in range(10007))
del numbers[100:9000]
print(numbers[98:102], numbers.bisect(9500), SortedSet("abracadabra") ^ set("abz"))
print(pickle.loads(pickle.dumps(SortedDict(b=1, a=2))))
for module in mi.more, mi.recipes, sorteddict, sortedlist, sortedset:
    print(module.__name__, doctest.testmod(module))
