# The stories and data in these sets are invented.
title: "Chi-squared tests"
problems:
  - id: equal-shares
    title: Four doors
    text: |
      A museum counted the visitors who chose each of its four doors in one hour.

      | | North | East | South | West |
      | --- | --- | --- | --- | --- |
      | Visitors | {{ counts[1] }} | {{ counts[2] }} | {{ counts[3] }} | {{ counts[4] }} |

      Test whether the doors are equally popular.
    data:
      counts: poisson(shuffle([24, 30, 33, 41]), 4)
    solve: {chisq: counts}
    require: [3 < chi2 < 13]
    ask:
      - {id: E1, value: "expected[1]", prompt: The expected count at each door}
      - chi2
      - df
      - p
      - id: decision
        prompt: What do you decide about $H_0$ at the 5% level?
        choices: {Reject: p < 0.05, Do not reject: else}

  - id: given-shares
    title: Snapdragons
    text: |
      A breeder's model says that a cross gives red, pink and white flowers in the ratio 1 : 2 : 1. Her seedlings
      flowered as follows.

      | | Red | Pink | White |
      | --- | --- | --- | --- |
      | Plants | {{ counts[1] }} | {{ counts[2] }} | {{ counts[3] }} |
    data:
      counts: poisson([40, 62, 25], 3)
    solve: {chisq: counts, probabilities: [1/4, 1/2, 1/4]}
    require: [1.5 < chi2 < 11]
    ask:
      - {id: E2, value: "expected[2]", prompt: The number of pink plants that the model expects}
      - chi2
      - df
      - id: decision
        prompt: What do you decide about the model at the 5% level?
        choices: {Reject: chi2 > critical, Do not reject: else}

  - id: two-by-two
    title: Nest boxes
    text: |
      A warden hung nest boxes facing north or south, and noted in spring which were in use.

      | | In use | Empty |
      | --- | --- | --- |
      | North | {{ north[1] }} | {{ north[2] }} |
      | South | {{ south[1] }} | {{ south[2] }} |

      Test whether use is independent of direction.
    data:
      north: "[integer(30, 44), integer(18, 28)]"
      south: "[integer(20, 30), integer(26, 38)]"
    solve: {chisq: [north, south]}
    require: [1.5 < chi2 < 9]
    ask:
      - {id: E11, value: "expected[1, 1]", prompt: The expected number of north-facing boxes in use}
      - chi2
      - p
      - id: decision
        prompt: What do you decide about $H_0$ at the 5% level?
        choices: {Reject: p < 0.05, Do not reject: else}

  - id: two-way-table
    title: Paying for lunch
    text: |
      A canteen recorded how a random sample of students and of staff paid.

      | | Cash | Card | Phone |
      | --- | --- | --- | --- |
      | Students | {{ students[1] }} | {{ students[2] }} | {{ students[3] }} |
      | Staff | {{ staff[1] }} | {{ staff[2] }} | {{ staff[3] }} |

      Test whether the way of paying is independent of who pays.
    data:
      students: poisson([16, 38, 46], 3)
      staff: poisson([17, 30, 19], 3)
    solve: {chisq: [students, staff]}
    require: [2 < chi2 < 11, min(expected) >= 5]
    ask:
      - {id: E23, value: "expected[2, 3]", prompt: The expected number of staff who pay by phone}
      - chi2
      - df
      - p
      - id: decision
        prompt: What do you decide about $H_0$ at the 5% level?
        choices: {Reject: p < 0.05, Do not reject: else}
