#!/usr/bin/env python
from whetstone.cli import main

if __name__ == "__main__":
    main()
