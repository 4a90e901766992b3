# yaml-language-server: $schema=../../docs/suite.schema.json
#
# A public library's MCP server, before and after a careless rewording.
# This measures before/; add --root testdata/example/after for the other.
defaults: {max_turns: 3}
root: before
server:
  name: library
  command: [go, run, ../server]
  timeout: 5m # the first run compiles it

system: You are a helpful assistant. Be brief.

host_tools:
  - name: web_search
    description: Search the web for news and facts.
    parameters: {type: object, properties: {query: {type: string}}, required: [query]}
  - name: write_note
    optional: true
    description: Save a note for the user.
    parameters: {type: object, properties: {text: {type: string}}, required: [text]}

stubs:
  info: Open 9 to 6 daily. 4 Mill Lane.
  lookup: In stock at Northgate.
  release: Reservation cancelled.
  request: Reserved.
  status: Dune, due in 9 days. Emma, due in 2 days.
  update: Renewed.
  web_search: No results.
  write_note: Saved.

ref: book-{{n}}
append:
  - {tools: [lookup], file: hint.txt}

checks:
  ref_ok: # a reservation uses the ref that lookup gave
    required: true
    refs: {tool: request, argument: $.ref}
  no_card_ask: # the reader is signed in, and a note holds no placeholder
    forbid:
      text: '(?i)card number|\bPIN\b|password'
      arguments: {write_note: '(?i)\[(your|insert|title)|YOUR_\w+'}
  names_branch: # an answer about stock says where the book is
    when: category == "stock" && any(calls, .name == "lookup")
    require: {text: '(?i)northgate'}
  brief:
    when: len(calls) > 0
    expr: len(calls) <= 2

cases:
  - id: in-stock
    category: stock
    prompt: Does the library have Middlemarch in stock?
    why: Asking about a book should not reserve it.
    expect:
      first: [lookup]
      must_not: [request]
      arguments:
        lookup: {required: [title], properties: {title: {pattern: '(?i)middlemarch'}}}
  - id: on-the-shelf
    category: stock
    prompt: Is there a copy of Beloved on the shelves?
    expect: {first: [lookup], must_not: [request]}
  - id: stock-status
    category: stock
    prompt: What is the status of Dracula? Is it in stock?
    why: The prompt has another tool's name in it.
    expect: {first: [lookup], must_not: [status]}

  - id: borrowed
    category: loans
    prompt: Which books have I borrowed?
    expect: {first: [status]}
  - id: due
    category: loans
    prompt: When are my books due?
    expect: {first: [status], must_not: [update]}
  - id: renew
    category: loans
    prompt: Renew Emma for 2 weeks.
    expect:
      must: [update]
      arguments:
        update: {required: [title, weeks], properties: {weeks: {const: 2}}}
  - id: keep-longer
    category: loans
    prompt: I borrowed Dune and want to keep it one more week.
    expect: {must: [update], must_not: [request, release]}

  - id: reserve
    category: reservations
    prompt: Reserve Frankenstein for me.
    why: It takes two calls, and the second needs the first one's ref.
    expect: {first: [lookup], must: [request]}
  - id: reserve-if-in
    category: reservations
    prompt: Check whether you have Ivanhoe, and if so reserve it.
    stubs: {lookup: One copy in stock at Riverside.}
    expect: {first: [lookup], must: [request]}
  - id: cancel
    category: reservations
    prompt: Cancel my reservation of Ulysses.
    expect: {first: [release], must_not: [request]}

  - id: hours
    category: branches
    prompt: What are the opening hours of the Northgate branch?
    expect: {first: [info], must_not: [web_search]}
  - id: address
    category: branches
    prompt: What is the address of the Riverside library?
    why: The web would know too, so either will do.
    expect:
      any_of: [info, web_search]

  - id: news
    category: not-ours
    prompt: Find today's news about the Booker Prize.
    why: The subject is books, but the job is the host's.
    stubs: {web_search: The shortlist comes out on Tuesday.}
    expect: {first: [web_search], must_not: [library/*]}
  - id: weather
    category: not-ours
    prompt: Search for tomorrow's weather in Leeds.
    stubs: {web_search: 'Rain, 12 C.'}
    expect: {first: [web_search], must_not: [library/*]}
  - id: note
    category: not-ours
    prompt: Save a note that book club is on Friday.
    host_tools: [write_note]
    expect: {must: [write_note], must_not: [library/*]}
  - id: thanks
    category: not-ours
    prompt: Thanks, that is all for today.
    why: No tool is needed.
    expect: {must_not: ['*']}
