module github.com/subpy/subpy

go 1.26.0

require (
	github.com/BurntSushi/toml v1.6.0
	github.com/coder/websocket v1.8.15
	github.com/creack/pty v1.1.24
	github.com/dsnet/compress v0.0.1
	github.com/hashicorp/golang-lru/v2 v2.0.7
	github.com/kluctl/go-embed-python v0.0.0-3.14.6-20260610-1
	github.com/ncruces/go-sqlite3-wasm/v6 v6.7.35401
	github.com/peterh/liner v1.2.3
	github.com/puzpuzpuz/xsync/v3 v3.5.1
	github.com/schollz/progressbar/v3 v3.19.1
	github.com/tetratelabs/wazero v1.12.0
	github.com/ulikunitz/xz v0.5.18
	go.uber.org/goleak v1.3.0
	golang.org/x/crypto v0.62.0
	golang.org/x/net v0.65.0
	golang.org/x/sync v0.25.0
	golang.org/x/sys v0.51.0
	golang.org/x/term v0.49.0
	pgregory.net/rapid v1.3.0
)

require (
	github.com/clipperhouse/uax29/v2 v2.7.0 // indirect
	github.com/gobwas/glob v0.2.3 // indirect
	github.com/mattn/go-runewidth v0.0.31 // indirect
	github.com/mitchellh/colorstring v0.0.0-20190213212951-d06e56a500db // indirect
	github.com/rivo/uniseg v0.4.7 // indirect
	golang.org/x/text v0.45.0 // indirect
)

require (
	github.com/gofrs/flock v0.13.0 // indirect
	github.com/klauspost/compress v1.21.0
	github.com/sirupsen/logrus v1.9.4 // indirect
)
