# Nearly every line has a mistake.
defaults: {api: gemini, modes: [lazy], reps: 0, colour: red}
server:
  command: make && ./server
  url: localhost:3000
  env: {KEY: "${KEY:-none}"}
  timeout: 30
system: [You cook.]
host_tools:
  - {name: timer, parameters: {type: record}}
  - {name: timer, optional: maybe}
  - {description: No name.}
stubs:
  find_[a: Use {{ref}}.
append:
  - {tools: [cook]}
  - {tools: [cook], text: a, file: b}
checks:
  pass: {expr: "true"}
  a=b: {expr: len(cals) < 3}
  idle: {required: true}
  refs: {refs: {tool: cook, argument: dish}}
  look_ahead: {forbid: {text: "(?=x)"}, require: {arguments: {cook: "("}}}
  nothing: {forbid: {arguments: {}}, when: len(calls)}
cases:
  - id: soup
    prompt: Make soup.
    expect:
      mustnot: [shop]
      first: {cook: 1}
      must: [[cook], ""]
      arguments:
        cook: {dish: soup}
        shop: {properties: {n: {minimun: 1}}, required: n}
        bake: {$ref: "file:///schema.json"}
    host_tools: [timr]
  - id: soup
    prompt: " "
  - {id: a@deferred, prompt: {a: b}}
  - {id: "two\nlines"}
  - Bake bread.
