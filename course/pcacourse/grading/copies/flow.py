"""Code as the operations that it does, each with those that feed it.

Variables are followed to their values. So their names, the order of the lines, and the splitting
or joining of them leave no trace. Nor does the choice of `np.sum(x)` or `x.sum()`.
"""

import ast
from dataclasses import dataclass, field
from typing import Any

LONGEST_CHAIN = 4
# Keeps the work in step with the length of the code, however its values are shared.
MOST_CHAINS = 200
MODULES = {"np", "numpy", "pd", "linalg", "math"}
SHOWN = {"print", "display"}
SPELLINGS = {
    "MatMult": "dot matmul",
    "Add": "add",
    "Sub": "sub subtract",
    "Mult": "mul multiply",
    "Div": "div divide",
    "Gt": "gt",
    "GtE": "ge",
    "Lt": "lt",
    "LtE": "le",
    "T": "transpose",
    "abs": "absolute",
    "array": "asarray to_numpy values",
    "len": "size",
    "list": "tolist",
    "loc": "at",
}
USUAL = {other: name for name, others in SPELLINGS.items() for other in others.split()}

Chain = tuple[str, ...]
# A value is known by the chains of operations that end in it. An unknown one has none.
Value = list[Chain]


@dataclass
class Flow:
    chains: set[Chain] = field(default_factory=set)
    variables: dict[str, Value] = field(default_factory=dict)

    def follow(self, node: ast.AST | None) -> Value:
        match node:
            case None | ast.Expr(ast.Constant()):
                return []
            case ast.Name(name):
                return self.variables.get(name, [])
            case ast.Constant(value):
                return [(f"{value:g}" if isinstance(value, float) else repr(value),)]
            case ast.keyword(value=inner):
                return self.follow(inner)
            case ast.Call(ast.Name(name)) if name in SHOWN:
                return []
            case ast.Call(ast.Name(name), given, named):
                return self.step("own" if name in self.variables else name, *given, *named)
            case ast.Call(ast.Attribute(owner, name), given, named):
                return self.step(name, owner, *given, *named)
            case ast.Subscript(ast.Attribute(owner, "shape"), ast.Constant(0)):
                return self.step("len", owner)
            case ast.Attribute(owner, name):
                return [] if name in MODULES else self.step(name, owner)
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
                return self.step(type(operator).__name__, left, right)
            case ast.UnaryOp(ast.USub(), ast.Constant(value)):
                return [(f"-{value!r}",)]
            case ast.Slice(ast.Constant(0), upper, stride):
                return self.step("Slice", upper, stride)
            case ast.ListComp(element, loops) | ast.GeneratorExp(element, loops):
                for loop in loops:
                    self.follow(loop)
                return self.follow(element)
            case ast.expr():
                return self.step(type(node).__name__, *ast.iter_child_nodes(node))
        self.run(node)
        return []

    def run(self, statement: ast.AST) -> None:
        body: list[Any] = []
        match statement:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                for target, value in zip(targets, list(map(self.follow, values)), strict=False):
                    self.bind(target, value)
            case ast.Assign([target, *_], given):
                self.bind(target, self.follow(given))
            case ast.AugAssign(target, operator, given):
                self.bind(target, self.step(type(operator).__name__, target, given))
            case ast.For(target, source, body) | ast.comprehension(target, source, body):
                self.bind(target, self.step("each", source))
            case ast.FunctionDef(name, parameters, body):
                self.variables[name] = []
                for place, parameter in enumerate(parameters.args):
                    self.variables[parameter.arg] = [(f"parameter {place}",)]
            case _:
                body = list(ast.iter_child_nodes(statement))
        for child in body:
            self.follow(child)

    def bind(self, target: ast.AST, value: Value) -> None:
        match target:
            case ast.Name(name):
                self.variables[name] = value
            case ast.Tuple(parts) | ast.List(parts):
                for place, part in enumerate(parts):
                    self.bind(part, self.made("Subscript", [value, [(str(place),)]]))
            case _:
                self.made("store", [self.follow(target), value])

    def step(self, operation: str, *inputs: ast.AST | None) -> Value:
        return self.made(USUAL.get(operation, operation), [self.follow(one) for one in inputs])

    def made(self, operation: str, inputs: list[Value]) -> Value:
        fed = (chain for value in inputs for chain in value if len(chain) < LONGEST_CHAIN)
        value = [(operation, *chain) for chain in [(), *dict.fromkeys(fed)][:MOST_CHAINS]]
        self.chains.update(value)
        return value
