// Package manual has only tests. They run the Go code of each page of the docs, and check the links between the pages.
package manual
