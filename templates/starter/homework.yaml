# yaml-language-server: $schema=grader.schema.json
#
#   grader preview homework.yaml      one sheet and its key, to look at
#   grader check homework.yaml        try it on many seeds
#   grader build homework.yaml --roster roster.csv --out hw1

title: Homework 1
course: Statistics 101
paper: a4  # or letter
# due: 2027-02-01 23:59
# timezone: America/New_York
# late_penalty: 10% per day

problems:
  - id: practice  # answers are filed under this name, such as practice.b1
    title: Practice and typing speed
    # Markdown, with $maths$ and {{ values }} from the data below.
    text: |
      A teacher noted the weeks of practice $x$ and the words typed per minute $y$ of {{ n }} learners.

      {{ table(x, y) }}

      Fit a straight line by least squares.
    data:  # worked out from the top down, afresh for each student
      n: 6
      x: sort(sample(1, 15, n))
      y: round(uniform(18, 26) + uniform(1.5, 2.5) * x + normal(0, 3, n))
      x0: integer(4, 12)
    solve:
      ols: y ~ x  # or mle: x ~ normal, or mom: x ~ gamma; `grader list` shows them all
    require:  # a draw that fails this is drawn again
      - r2 > 0.6
    ask:
      - b1  # a quantity's name is a whole question
      - b0
      - id: speed
        prompt: Predict the speed after {{ x0 }} weeks.
        value: b0 + b1 * x0
        unit: words/min
        points: 2
      - r2

  # A shipped problem, by its id. Any of its keys can be overridden here.
  - use: normal-mle
