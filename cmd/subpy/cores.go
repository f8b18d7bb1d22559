package main

// The command has every core, and WebAssembly. A program that embeds subpy imports only those that it needs.
import (
	_ "github.com/subpy/subpy/ext/greenlet"
	_ "github.com/subpy/subpy/ext/hypothesis"
	_ "github.com/subpy/subpy/ext/jiter"
	_ "github.com/subpy/subpy/ext/pydantic"
	_ "github.com/subpy/subpy/ext/rpds"
	_ "github.com/subpy/subpy/ext/sqlite"
	_ "github.com/subpy/subpy/ext/wasm"
)
