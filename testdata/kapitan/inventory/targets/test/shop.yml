classes:
- common
- apps.*
