"""`python -m eights.cli`, for where the `eights` script isn't on the path."""

import sys

from eights.cli.main import main

sys.exit(main())
