# Every key of a suite, once.
$schema: ../../../docs/suite.schema.json
defaults: {model: small, api: anthropic, modes: [eager, deferred], reps: 2, max_turns: 4}
root: ..
server:
  name: pantry
  command: [node, server.js, --port, 0]
  env: {PANTRY_KEY: "${PANTRY_KEY}"}
  timeout: 90s
others: [builtin, {name: garden, file: garden.json}]
system:
  eager: You cook. You also have {{host_tools}}.
  deferred: |
    You cook.
    Search for tools first.
host_tools:
  - {name: timer, description: Set a timer., parameters: {type: object, properties: {z: {maximum: 9007199254740993}, a: {pattern: (?!x)}}}}
  - {name: email, optional: true}
stubs:
  find_*: Nothing.
  find_rec*: Two recipes.
  shop: {ordered: true}
append:
  - {tools: [pantry/find_*], text: "Cook it with {{ref}}."}
  - {tools: shop, file: hint.txt}
  - {tools: [cook], command: cat 'a hint.txt'}
ref: dish:{{n}}
needs_tools: [bake]
checks:
  passes_ref: {required: true, refs: {tool: cook, argument: $.dish}}
  polite: {forbid: {text: (?i)stupid, arguments: {email: XXX}}}
  cites: {when: len(results) > 0, require: {text: recipe, arguments: {shop: '\d'}}}
  short: {expr: usage.output < 500}
cases:
  - id: soup
    category: cooking
    history:
      - user: What is in the pantry?
      - {assistant: I will look., calls: [{tool: find_recipe, arguments: {with: leek}, result: None yet.}]}
    prompt: Make soup.
    why: It needs a recipe first.
    expect:
      first: [find_recipe]
      must: cook
      sequence: [find_recipe, cook]
      any_of: [timer, email]
      must_not: [shop]
      arguments:
        cook: {required: [dish]}
    stubs: {find_*: Leek soup.}
    host_tools: [email]
    needs_tools: [find_recipe]
  - id: bread
    category: baking
    prompt: Bake bread.
    expect: {must: [bake]}
