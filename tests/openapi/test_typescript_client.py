"""Types that openapi-typescript generates from the served document, checked by tsc."""

import json
import subprocess

PREAMBLE = 'import type { components } from "./moot.js";\ntype Schemas = components["schemas"];\n'


def test_every_variant_has_its_type_and_its_tag_narrows_to_it(typescript_project, spec, corpus):
    lines = [
        f'({json.dumps(value)}) satisfies Schemas["{schema}"];'
        for schema, values in (corpus.variants | corpus.replies).items()
        for value in values
    ]
    for union in corpus.variants:
        discriminator = spec["components"]["schemas"][union]["discriminator"]
        cases = "".join(
            f'case "{tag}": return value satisfies Schemas["{ref.rpartition("/")[2]}"];'
            for tag, ref in discriminator["mapping"].items()
        )
        switch = f"switch (value.{discriminator['propertyName']}) {{ {cases} default: value satisfies never }}"
        lines.append(f'(value: Schemas["{union}"]) => {{ {switch} }};')
    typo = '({"type": "tros.position", "actor": "hawk", "dice": 5, "dise": 5}) satisfies Schemas["Command"];'
    (typescript_project / "corpus.ts").write_text("\n".join([PREAMBLE, *lines, "// @ts-expect-error", typo]))
    subprocess.run(["node_modules/.bin/tsc", "--noEmit"], cwd=typescript_project, check=True)
