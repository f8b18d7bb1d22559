// Package modules lists the native modules, each of which has a package below this one.
package modules
