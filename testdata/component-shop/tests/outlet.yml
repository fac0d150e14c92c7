parameters:
  facts:
    workers: 5
  outlet:
    tz: CET
