formulas: [formulas]
