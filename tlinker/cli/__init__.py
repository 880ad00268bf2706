"""The command line: arguments, printing and exit codes. Each command imports its machinery only when it runs."""
