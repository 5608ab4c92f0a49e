# The stories and data in these sets are invented.
title: "Probability"
decimals: 4
problems:
  - id: conditional-counts
    title: Commuters
    text: |
      A firm asked its staff how they came to work today, and whether they were late.

      | | Late | On time |
      | --- | --- | --- |
      | By bus | {{ a }} | {{ b }} |
      | By bicycle | {{ c }} | {{ d }} |

      One of them is chosen at random.
    data:
      a: integer(18, 35)
      b: integer(50, 80)
      c: integer(5, 14)
      d: integer(60, 95)
    define:
      staff: {value: a + b + c + d, symbol: N, label: the number of staff}
      late: {value: (a + c) / staff, symbol: P(L), label: the probability that this person was late}
      either:
        value: (a + b + c) / staff
        also: [(a + b) / staff + late - a / staff]
        symbol: P(B \cup L)
        label: the probability that this person came by bus, or was late, or both
      late_if_bus:
        value: a / (a + b)
        also: [(a / staff) / ((a + b) / staff)]
        symbol: P(L \mid B)
        label: the probability that someone who came by bus was late
    ask:
      - late
      - id: either
        mistakes: [{value: (2 * a + b + c) / staff, message: Those who came late by bus were counted twice.}]
      - id: late_if_bus
        mistakes:
          - {value: a / (a + c), message: "The condition is reversed. Count among those who came by bus."}
          - {value: a / staff, message: "This is the probability of both. Count among those who came by bus."}

  - id: bayes-rule
    title: A crack detector
    text: |
      A weld in a pipeline is cracked with probability $p = {{ p }}$. A detector sounds its alarm with probability
      $a = {{ a }}$ for a cracked weld, and with probability $b = {{ b }}$ for a sound one.
    data:
      p: round(uniform(0.03, 0.12), 3)
      a: round(uniform(0.85, 0.98), 2)
      b: round(uniform(0.04, 0.15), 3)
    define:
      both: {value: p * a, symbol: P(C \cap A), label: the probability of a crack and an alarm}
      alarm: {value: both + (1 - p) * b, symbol: P(A), label: the probability of an alarm}
      posterior: {value: both / alarm, symbol: P(C \mid A), label: the probability of a crack if the alarm sounds}
    ask:
      - both
      - id: alarm
        mistakes: [{value: both + b, message: "Only sound welds give false alarms, so weight that rate by their share."}]
      - id: posterior
        mistakes: [{value: a, message: "This is the probability of an alarm given a crack, the other way round."}]

  - id: expected-value
    title: Spare tyres
    text: |
      The number $X$ of tyres that a garage replaces on a car has this distribution.

      {{ table(x, p, headers=["$x$", "$P(X = x)$"]) }}
    data:
      x: [0, 1, 2, 3, 4]
      some: "[integer(8, 25), integer(15, 30), integer(2, 8), integer(6, 20)]"
      p: round([100 - sum(some), some] / 100, 2)
    define:
      mu: {value: sum(x * p), symbol: \mu, label: the expected number of tyres}
      variance:
        value: sum((x - mu)^2 * p)
        also: [sum(x^2 * p) - mu^2]
        symbol: \sigma^2
        label: the variance
      sigma: {value: sqrt(variance), symbol: \sigma, label: the standard deviation}
    ask:
      - id: mu
        mistakes: [{value: sum(x) / 5, message: The values are not equally likely. Weight each by its probability.}]
      - id: variance
        mistakes: [{value: sum(x^2 * p), message: "This is the mean of the squares. Take off the squared mean."}]
      - sigma

  - id: binomial-chances
    title: Bean seeds
    text: |
      Each bean seed in a packet fails to sprout with probability {{ p }}, whatever the others do. A gardener
      sows {{ n }} of them. Let $X$ be the number that fail.
    data:
      n: integer(8, 18)
      p: round(uniform(0.12, 0.4), 3)
      k: integer(2, 4)
      j: seq(0, k)
    define:
      exactly: {value: "dbinom(k, n, p)", symbol: P(X = k)}
      at_most: {value: "sum(dbinom(j, n, p))", symbol: P(X \le k)}
      at_least: {value: 1 - at_most + exactly, symbol: P(X \ge k)}
      sigma: {value: sqrt(n * p * (1 - p)), symbol: \sigma, label: the standard deviation of $X$}
    ask:
      - id: exactly
        prompt: The probability that exactly $k = {{ k }}$ fail
        mistakes: [{value: p^k * (1 - p)^(n - k), message: This is one order of failures. Multiply by the number of orders.}]
      - {id: at_most, prompt: "The probability that at most {{ k }} fail"}
      - id: at_least
        prompt: The probability that at least {{ k }} fail
        mistakes: [{value: 1 - at_most, message: "This leaves out exactly {{ k }} failures."}]
      - sigma

  - id: poisson-chances
    title: A lifeboat station
    text: |
      A lifeboat is called out $r = {{ r }}$ times a day on average, and the calls follow a Poisson process. Let $X$ be
      the number of calls in $t = {{ t }}$ days.
    data:
      r: round(uniform(0.2, 0.4), 3)
      t: integer(8, 16)
      k: integer(2, 5)
      j: seq(0, k)
    define:
      mu: {value: r * t, symbol: \mu, label: the expected number of calls}
      exactly: {value: "dpois(k, mu)", symbol: P(X = k)}
      more: {value: "1 - sum(dpois(j, mu))", symbol: P(X > k)}
    ask:
      - {id: mu, decimals: 3}
      - id: exactly
        prompt: The probability of exactly $k = {{ k }}$ calls
        mistakes: [{value: "dpois(k, r)", message: This is for one day. Scale the mean to the whole period.}]
      - id: more
        prompt: The probability of more than {{ k }} calls
        mistakes: [{value: more + exactly, message: "This includes exactly {{ k }} calls."}]

  - id: normal-areas
    title: Honey jars
    text: |
      A machine fills jars with a normally distributed weight $X$ of honey, with mean $\mu = {{ mu }}$ g and standard
      deviation $\sigma = {{ sigma }}$ g.
    data:
      mu: integer(452, 462)
      sigma: round(uniform(4, 8), 1)
      a: mu - integer(3, 8)
      b: mu + integer(2, 9)
      q: pick([0.75, 0.8, 0.85, 0.9, 0.95])
    define:
      light: {value: "pnorm(a, mu, sigma)", symbol: P(X < a)}
      between: {value: "pnorm(b, mu, sigma) - light", symbol: P(a < X < b)}
      excess: {value: qnorm(q) * sigma, symbol: d}
    ask:
      - id: light
        prompt: The probability that a jar holds less than $a = {{ a }}$ g
        mistakes: [{value: 1 - light, message: This is the area above. Take the area below.}]
      - {id: between, prompt: "The probability that it holds between {{ a }} g and $b = {{ b }}$ g"}
      - id: excess
        prompt: How far above the mean is the weight that a share $q = {{ q }}$ of jars stay below?
        unit: g
        decimals: 2

  - id: sample-mean
    title: Luggage
    text: |
      The bags checked in for a coach trip have a mean weight of $\mu = {{ mu }}$ kg and a standard deviation of
      $\sigma = {{ sigma }}$ kg. The hold takes $n = {{ n }}$ bags, which may be treated as a random sample.
    data:
      mu: round(uniform(14, 19), 1)
      sigma: round(uniform(4, 6), 1)
      n: integer(36, 56)
      c: mu + round(uniform(0.5, 1.3), 1)
    define:
      se: {value: sigma / sqrt(n), symbol: '\sigma_{\bar X}', label: the standard deviation of the mean weight}
      heavy: {value: "1 - pnorm(c, mu, se)", symbol: P(\bar X > c)}
    ask:
      - id: se
        unit: kg
        mistakes: [{value: sigma / n, message: Divide by the square root of the number of bags.}]
      - id: heavy
        prompt: By the central limit theorem, the probability that the mean weight exceeds $c = {{ c }}$ kg
        mistakes: [{value: "1 - pnorm(c, mu, sigma)", message: "This is for one bag. A mean varies less."}]
