"""What `tactical` does with each add-on. None of it is compiled for a scenario without one."""
