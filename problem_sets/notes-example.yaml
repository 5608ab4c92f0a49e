title: A worked example of least squares
problems:
  - id: notes-line
    title: A line through four points
    text: |
      Fit the line $\hat y = \hat\beta_0 + \hat\beta_1 x$ to these four points by least squares.

      {{ table(x, y) }}
    data:
      x: [1, 2, 3, 4]
      y: [2, 4, 5, 7]
    solve: {ols: y ~ x, at: 5}
    decimals: 4
    ask:
      - xbar
      - ybar
      - b1
      - b0
      - {id: fit, prompt: Predict $y$ at $x = 5$.}
      - sse
      - r2
