"""A request as a TypeScript module, for Node, Deno or Bun. It needs no package."""

import json
import re

from playground.export.call import Call
from playground.export.literals import Syntax, string

_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)


def _key(name: str) -> str:
    if name == "__proto__":  # in any other form it would set the prototype
        return '["__proto__"]'
    return name if _IDENTIFIER.fullmatch(name) else string(name)


_TYPESCRIPT = Syntax("  ", json.dumps, _key, '(process.env.{} ?? "")')


def fetch(call: Call) -> str:
    return f"""{call.comment("//")}const response = await fetch({string(call.url)}, {{
  method: "POST",
  headers: {_TYPESCRIPT.literal(call.headers, 1)},
  body: JSON.stringify({_TYPESCRIPT.literal(call.body, 1)}),
}});
for await (const chunk of response.body ?? []) process.stdout.write(chunk);
"""
