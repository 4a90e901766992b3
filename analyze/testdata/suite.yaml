cases:
  - id: tomorrow
    prompt: Will it rain tomorrow?
    expect: {first: forecast}
  - id: yesterday
    prompt: Did it rain yesterday?
    expect: {first: history}
