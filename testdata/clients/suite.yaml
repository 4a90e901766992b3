cases:
  - id: oslo
    prompt: Weather in Oslo
    expect:
      first: [forecast]
