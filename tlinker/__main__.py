import sys

from tlinker.cli.main import main

sys.exit(main())
