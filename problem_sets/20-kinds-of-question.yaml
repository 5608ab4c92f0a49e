# The stories and data in these sets are invented.
title: "Homework: Intervals, formulas and judgement"
problems:
  - id: kiln-intervals
    title: Firing tiles
    text: |
      A pottery fired {{ n }} batches of tiles, each for $x$ hours, and measured their shrinkage $y$ in millimetres
      per metre.

      {{ table(x, y, headers=["Hours $x$", "Shrinkage $y$"]) }}

      Assume a straight line with independent normal errors of equal variance. An old handbook puts the slope at
      {{ claim }}.
    data:
      n: 8
      x: sort(sample(3, 16, n))
      y: round(uniform(20, 30) + uniform(1.5, 3) * x + normal(0, 3, n))
      claim: pick([1.2, 1.5, 3, 3.5])
    solve: {ols: y ~ x}
    require: [b1_low > 0.4]
    derivations: false
    ask:
      - b1
      - se_b1
      - id: slope
        type: interval
        value: [b1_low, b1_high]
        points: 2
      - id: supported
        type: multiple
        prompt: Which statements does your interval support, at the 5% level?
        points: 2
        choices:
          Shrinkage changes with firing time: b1_low > 0 or b1_high < 0
          The handbook's slope is too low: claim < b1_low
          The handbook's slope is too high: claim > b1_high
          95% of batches have a slope in the interval:
            when: false
            why: The slope is one fixed number. The 95% describes the method, over repeated samples.

  - id: residual-patterns
    title: Reading a residual plot
    text: |
      A courier firm fitted a straight line to the time of {{ n }} deliveries against their distance. The plot shows
      each delivery's residual against its fitted time, in minutes.

      {{ scatter(x, e, xlabel="Fitted time", ylabel="Residual") }}
    data:
      n: 45
      pattern: integer(1, 3)
      x: round(seq(12, 56) + uniform(-0.4, 0.4, n), 1)
      noise: if(pattern == 3, (x - 10) / 7, 1.2) * normal(0, 1, n) + if(pattern == 2, (x - 34)^2 / 45, 0)
      e: round(noise - mean(noise) - cov(x, noise) / var(x) * (x - mean(x)), 2)
      growth: sum((x > 41.5) * e^2) / sum((x < 26.5) * e^2)
    require: ['if(pattern == 3, growth > 6, 0.5 < growth < 2)']
    ask:
      - id: fault
        prompt: What does the plot say about the model?
        choices:
          Nothing is amiss:
            when: pattern == 1
            why: A good fit leaves an even band about zero from left to right.
          The relation is not straight:
            when: pattern == 2
            why: A missed bend leaves residuals of one sign at both ends, and of the other in the middle.
          The variance is not constant:
            when: else
            why: Unequal variance makes the band widen or narrow along the axis.
        solution: |
          Follow the middle of the cloud from left to right, and then its height.
          {% if pattern == 1 %}Here the middle stays at zero and the height stays the same.
          {% elif pattern == 2 %}Here the middle falls and rises again, so a squared term would help.
          {% else %}Here the middle stays at zero but the height grows, so try the logarithm of the time.{% endif %}

  - id: retries-likelihood
    title: Attempts to connect
    text: |
      A sensor tries to reach its base until it succeeds. Each attempt succeeds with probability $p$, so the number of
      attempts has the mass function $p(1 - p)^{x - 1}$ for $x = 1, 2, \ldots$ On {{ n }} days it needed
      {{ x }} attempts.
    data:
      n: 10
      x: geometric(uniform(0.25, 0.45), n)
    solve: {mle: x ~ geometric}
    require: [0.2 < p_hat < 0.5]
    decimals: 4
    derivations: false
    define:
      error:
        value: sqrt(p_hat^2 * (1 - p_hat) / n)
        symbol: '\mathrm{se}(\hat p)'
        label: the standard error of the estimate
        why: Put the estimate into the information, and take the root of its reciprocal.
    ask:
      - id: log_likelihood
        type: formula
        prompt: Give the log-likelihood $\ell(p)$ of a sample $x_1, \ldots, x_n$.
        variables: {p: [0, 1]}
        value: n * ln(p) + (sum(x) - n) * ln(1 - p)
        up_to_constant: true
        mistakes:
          - value: n * ln(p) + sum(x) * ln(1 - p)
            message: The last attempt of each day succeeds, so it is not among the failures.
        solution: Each day adds $\ln p + (x_i - 1)\ln(1 - p)$. Sum this over the $n$ days.
      - id: fisher
        type: formula
        prompt: Give the Fisher information $I(p)$ of a sample of size $n$.
        variables: {p: [0, 1], n: [2, 50]}
        value: n / (p^2 * (1 - p))
        mistakes:
          - {value: 1 / (p^2 * (1 - p)), message: This is the information in one observation. Multiply by its number.}
        solution: |
          Differentiate twice, change the sign, and take the expectation with $E(X) = 1/p$:

          $$I(p) = E\left(\frac{n}{p^2} + \frac{\sum X_i - n}{(1 - p)^2}\right) = \frac{n}{p^2} + \frac{n}{p(1 - p)}$$
      - p_hat
      - error

  - id: scaled-maximum
    title: The longest crack
    text: |
      The lengths $X_1, \ldots, X_n$ of cracks in a glaze are independent and uniform on $(0, \theta)$. An inspector
      estimates $\theta$ by $T = c\,M$, where $M$ is the longest crack and $c = {{ c }}$.
    data:
      c: integer(1001, 1999) / 1000
    ask:
      - id: bias
        type: formula
        prompt: Give the bias of $T$.
        variables: {theta: [0, inf], n: [2, 50]}
        value: theta * (c * n / (n + 1) - 1)
        mistakes:
          - {value: c * n * theta / (n + 1), message: This is the expectation. The bias is its distance from the truth.}
        solution: $E(T) = c\,E(M)$. Subtract $\theta$.
      - id: variance
        type: formula
        prompt: Give the variance of $T$.
        variables: {theta: [0, inf], n: [2, 50]}
        value: c^2 * n * theta^2 / ((n + 1)^2 * (n + 2))
        solution: $\operatorname{Var}(T) = c^2\left(E(M^2) - E(M)^2\right)$.
      - id: squared_error
        type: formula
        prompt: Give the mean squared error of $T$.
        value: variance + bias^2
        solution: Add the square of the bias to the variance.
    solution: |
      All three parts rest on the moments of $M$. Since $P(M \le m) = (m/\theta)^n$, its density is
      $n m^{n - 1}/\theta^n$, and so $E(M^k) = n\theta^k/(n + k)$.
