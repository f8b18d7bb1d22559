// Package manual holds the docs to the code. Its tests run the Go code of each page, and check the links between the pages.
package manual
