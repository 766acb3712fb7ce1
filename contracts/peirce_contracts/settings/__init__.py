"""The settings that the jobs take. A run records the value of every one."""
