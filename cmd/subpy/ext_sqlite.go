package main

import _ "github.com/subpy/subpy/ext/sqlite"
