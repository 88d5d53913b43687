"""Runs openapi-python-client, with the same arguments: `python generate_python.py generate --path openapi.json`.

The code that it writes has names `cast` and `d` of its own, which Moot's fields of those names would overwrite. This
reserves both, so the fields are called `cast_` and `d_`.
"""

from openapi_python_client import strings
from openapi_python_client.cli import app

strings.RESERVED_WORDS |= {"cast", "d"}
app()
