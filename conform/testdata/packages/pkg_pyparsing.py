"""Parse with pyparsing, which reads tracebacks to learn how many arguments a parse action takes."""
import pyparsing as pp

pp.ParserElement.enable_packrat()
operand = pp.common.number | pp.Word(pp.alphas).set_parse_action(lambda tokens: tokens[0].upper())
sums = pp.infix_notation(operand, [("-", 1, pp.OpAssoc.RIGHT), (pp.one_of("* /"), 2, pp.OpAssoc.LEFT), ("+", 2, pp.OpAssoc.LEFT)])
print(sums.parse_string("1 + -x * (2.5e1 + 3)", parse_all=True))
greeting = pp.Word(pp.unicode.Greek.alphas)("word") + pp.Suppress(",") + pp.QuotedString('"')("whom")
print(greeting.parse_string('Καλημέρα, "world"').dump())
print(pp.Word(pp.nums).set_parse_action(lambda: "#").transform_string("a 12 b 3"), pp.nested_expr().search_string("x (a (b)) y"))
try:
    pp.DelimitedList(pp.common.ipv4_address).parse_string("127.0.0.1, 1.2", parse_all=True)
except pp.ParseException as error:
    print(error.explain(depth=0))
try:
    pp.Word(pp.nums).set_parse_action(lambda tokens: tokens[0] + 1).parse_string("1")
except TypeError as error:
    print(error)
