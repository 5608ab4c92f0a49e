# The stories and data in these sets are invented.
title: "Describing data"
problems:
  - id: centre-and-spread
    title: Ferry crossings
    text: |
      A ferry's last {{ n }} crossings took these times $x$, in minutes.

      {{ table(x, headers=["Minutes $x$"]) }}
    data:
      n: 6
      x: round(normal(integer(38, 55), 5, n))
    solve: {describe: x}
    require: [s > 2.5]
    decimals: 2
    ask:
      - {id: xbar, unit: min}
      - {id: median, unit: min}
      - s2
      - {id: s, unit: min}

  - id: quartiles
    title: Library loans
    text: |
      A village library lent these numbers of books $x$ on {{ n }} opening days.

      {{ table(x, headers=["Books $x$"]) }}
    data:
      n: 11
      x: sample(20, 95, n)
    solve: {describe: x}
    decimals: 2
    ask:
      - median
      - q1
      - q3
      - iqr
      - {id: range, decimals: 0}

  - id: outlier-fences
    title: Repair bills
    text: |
      A bicycle shop wrote {{ n }} repair bills in one afternoon, $x$ in euros.

      {{ table(x, headers=["Bill $x$"]) }}

      Call a value an outlier if it lies more than 1.5 interquartile ranges beyond a quartile.
    data:
      n: 9
      x: shuffle([sample(18, 70, n - 1), integer(85, 150)])
    solve: {describe: x, quartiles: halves}
    decimals: 2
    ask:
      - q1
      - q3
      - iqr
      - {id: upper_fence, prompt: The amount above which a bill is an outlier}
      - id: largest
        prompt: Is the largest bill an outlier?
        choices: {Outlier: maximum > upper_fence, Not an outlier: else}
      - id: typical
        type: manual
        prompt: Would you report the mean or the median as a typical bill, and why?
        answer: The median, since one large bill pulls the mean up and leaves the median where it is.

  - id: change-of-units
    title: Taxi fares
    text: |
      A driver's {{ n }} trips this morning had these lengths $x$, in kilometres.

      {{ table(x, headers=["Length $x$"]) }}

      Each fare is $a = {{ a }}$ euros plus $b = {{ b }}$ euros for each kilometre.
    data:
      n: 5
      x: round(uniform(2, 16, n), 1)
      a: integer(3, 6)
      b: round(uniform(1.4, 2.6), 1)
    solve: {describe: x}
    define:
      mean_fare: {value: a + b * xbar, symbol: \bar y, label: the mean fare}
      sd_fare: {value: b * s, symbol: s_y, label: the standard deviation of the fares}
    require: [s > 2]
    decimals: 2
    ask:
      - {id: xbar, unit: km}
      - {id: s, unit: km}
      - id: mean_fare
        mistakes: [{value: b * xbar, message: "The fixed charge is part of every fare, and so of their mean."}]
      - id: sd_fare
        mistakes: [{value: a + b * s, message: A charge that is the same for every trip adds no spread.}]

  - id: standard-scores
    title: Two jumps
    text: |
      The {{ n }} members of a club jumped these distances $x$, in centimetres. Mira jumped furthest.

      {{ table(x, headers=["Jump $x$"]) }}

      Her brother won at another club, with a jump that lay $z_B = {{ z_B }}$ standard deviations above that club's mean.
    data:
      n: 7
      x: 2 * sample(170, 240, n)
      z_B: round(uniform(1, 1.7), 1)
    solve: {describe: x}
    define:
      score: {value: (maximum - xbar) / s, symbol: z, label: Mira's standard score}
    ask:
      - {id: xbar, unit: cm}
      - {id: s, unit: cm}
      - score
      - id: further
        prompt: Who stands out more from their own club?
        choices: {Mira: score > z_B, Her brother: else}
