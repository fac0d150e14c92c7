classes: [base]
parameters: {when: 2024-03-01, big: 1.0e+20, text: "two\nlines"}
