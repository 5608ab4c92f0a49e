# The stories and data in these sets are invented.
title: "Comparing two proportions"
problems:
  - id: two-proportions
    title: Reminders
    text: |
      A dentist reminded patients of their appointments by letter or by text message, chosen at random. Of {{ n1 }}
      who got a letter, {{ k1 }} stayed away. Of {{ n2 }} who got a text, {{ k2 }} did. Do the two rates differ?
    data:
      n1: integer(140, 220)
      n2: integer(140, 220)
      k1: round(n1 * uniform(0.2, 0.28))
      k2: round(n2 * uniform(0.12, 0.19))
    solve: {proportion: [k1, k2], trials: [n1, n2], groups: [the letter group, the text group]}
    require: [1.2 < z < 2.8]
    decimals: 4
    ask:
      - estimate
      - pooled
      - {id: z, decimals: 3}
      - p
      - id: decision
        prompt: What do you decide about $H_0$ at the 5% level?
        choices: {Reject: p < 0.05, Do not reject: else}

  - id: difference-interval
    title: Rooting powder
    text: |
      A grower dipped {{ n1 }} lavender cuttings in rooting powder, and {{ k1 }} took root. Of {{ n2 }} untreated
      cuttings, {{ k2 }} did.
    data:
      n1: integer(70, 120)
      n2: integer(70, 120)
      k1: round(n1 * uniform(0.72, 0.85))
      k2: round(n2 * uniform(0.38, 0.52))
    solve:
      proportion: [k1, k2]
      trials: [n1, n2]
      level: 0.9
      groups: [the dipped cuttings, the untreated cuttings]
    decimals: 4
    ask: [estimate, se_estimate, low, high]
