# In a real repo classes/system is a git submodule, which is read-only with no set-up.
read-only:
- classes/system
