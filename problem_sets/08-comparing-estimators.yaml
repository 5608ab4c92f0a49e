# The stories and data in these sets are invented.
title: "Homework 8: Comparing estimators"
problems:
  - id: uniform-compared
    title: Breaks in a cable
    text: |
      Faults occur at points spread uniformly along a buried cable of unknown length $\theta$. A tester at one
      end located {{ n }} independent faults at these distances, in metres:

      {{ x }}.
    data:
      n: integer(6, 9)
      length: 10 * integer(12, 30)
      x: round(uniform(0, length, n))
    solve: {mle: x ~ uniform, mom: x ~ uniform, truth: {theta: length}}
    require: [all(0 < x < length), mom.theta_hat != length]
    ask:
      - {id: by_likelihood, value: mle.theta_hat, unit: m, decimals: 0}
      - {id: by_moments, value: mom.theta_hat, unit: m}
      - id: bias
        value: mle.bias_theta
        prompt: Suppose from here on that $\theta = {{ length }}$. Find the bias of the maximum likelihood estimator.
        unit: m
      - {id: likelihood_error, value: mle.mse_theta, prompt: Find its mean squared error., unit: m²}
      - {id: moments_error, value: mom.mse_theta, prompt: Find the mean squared error of the moment estimator., unit: m²}

  - id: variance-compared
    title: Two estimators of a variance
    text: |
      The lengths of {{ n }} bolts differed from their target by these amounts, in micrometres:

      {{ x }}.

      Treat them as a random sample from $N(\mu, \sigma^2)$, with both parameters unknown.
    data:
      n: integer(6, 9)
      sigma2: 5 * integer(6, 16)
      x: round(normal(uniform(-6, 6), sqrt(sigma2), n))
    solve: {mle: x ~ normal, truth: {sigma2: sigma2}}
    define:
      unbiased_error: {value: 2 * sigma2^2 / (n - 1), symbol: '\mathrm{MSE}(s^2)', label: the mean squared error of the unbiased estimator, min: 0}
    require: [sigma2_hat > 10]
    ask:
      - {id: sigma2_hat, unit: µm²}
      - {id: s2, unit: µm²}
      - id: bias_sigma2
        prompt: Suppose from here on that $\sigma^2 = {{ sigma2 }}$. Find the bias of $\hat\sigma^2$.
      - {id: mse_sigma2, prompt: Find the mean squared error of $\hat\sigma^2$.}
      - {id: unbiased_error, prompt: Find the mean squared error of $s^2$.}
      - id: trade
        type: manual
        prompt: Is the unbiased estimator the better one? Use your last three answers.
        answer: >-
          Not by mean squared error. Dividing by $n$ brings a bias, but lowers the variance by more than the squared
          bias adds. Which is better depends on whether being right on average or being close matters more.

  - id: pareto-compared
    title: File sizes
    text: |
      An archive stores only files of at least {{ least }} megabytes. A random sample of {{ n }} had the sizes

      {{ x }}.

      Model them by a Pareto distribution.
    data:
      n: 7
      least: pick([10, 20, 50])
      x: round(pareto(uniform(2.2, 3.2), least, n), 1)
    solve: {mle: x ~ pareto(minimum=least), mom: x ~ pareto(minimum=least)}
    define:
      corrected: {value: (n - 1) / n * mle.shape_hat, symbol: \alpha^*, label: the unbiased estimate, min: 0}
    require: [all(x > least), 1.5 < mle.shape_hat < 4]
    decimals: 4
    ask:
      - {id: by_likelihood, value: mle.shape_hat}
      - {id: by_moments, value: mom.shape_hat}
      - id: corrected
        prompt: The maximum likelihood estimator has the mean $n\alpha / (n - 1)$. Rescale your estimate to remove this bias.
        mistakes:
          - {value: n / (n - 1) * mle.shape_hat, message: "The estimator is too large on average, so it must be scaled down."}

  - id: gamma-compared
    title: Repair times
    text: |
      A workshop timed {{ n }} repairs of washing machines, in hours:

      {{ x }}.

      Model the times as a random sample from a gamma distribution, and fit it by both methods. Maximum
      likelihood needs software or Newton's method.
    data:
      n: 10
      x: round(gamma(uniform(1.8, 3), uniform(1.2, 2), n), 1)
    solve: {mle: x ~ gamma, mom: x ~ gamma}
    require: [1.3 < mom.shape_hat < 4, 1.3 < mle.shape_hat < 4]
    decimals: 4
    ask:
      - {id: moments_shape, value: mom.shape_hat}
      - {id: moments_scale, value: mom.scale_hat, unit: hours}
      - {id: likelihood_shape, value: mle.shape_hat}
      - {id: likelihood_scale, value: mle.scale_hat, unit: hours}
      - id: spread
        prompt: Both fits have the same mean. Which has the larger variance?
        choices: {Moments: mom.scale_hat > mle.scale_hat, Likelihood: else}
