"""argparse: building a tool's parser, parsing command lines, and formatting help."""

import argparse


def build() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="depot", description="Keeps packages.", color=False)
    parser.add_argument("-v", "--verbose", action="count", default=0, help="say more")
    parser.add_argument("--config", metavar="FILE", help="read the settings from %(metavar)s")
    commands = parser.add_subparsers(dest="command", required=True)
    for name in ("install", "remove", "search", "show"):
        command = commands.add_parser(name, help=f"{name} packages")
        command.add_argument("names", nargs="+", help="the packages")
        command.add_argument("-j", "--jobs", type=int, default=1, help="how many at once (%(default)s)")
        command.add_argument("--format", choices=["text", "json", "csv"], default="text")
        command.add_argument("-D", "--define", action="append", default=[])
        command.add_argument("--cache", action=argparse.BooleanOptionalAction)
        group = command.add_mutually_exclusive_group()
        group.add_argument("--user", action="store_true")
        group.add_argument("--system", action="store_true")
    return parser


total = 0
for n in range(90):
    parser = build()
    total += len(parser.format_help().split())
    for k in range(15):
        for line in (f"-vv install a b c{n} -j {k} --user", f"--conf x.ini search q -Da={k} --no-cache --form=json"):
            options = parser.parse_args(line.split())
            total += options.jobs + options.verbose + len(options.names) + len(options.define)
print(total, options)
