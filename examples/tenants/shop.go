package main

import "github.com/subpy/subpy/interp"

// An Order is what rules are asked about. They get it as a dict.
type Order struct {
	Customer string   `json:"customer"`
	Items    []string `json:"items"`
}

// A Verdict is what rules answer: a dict, or any object with these attributes.
type Verdict struct {
	Allow  bool   `json:"allow"`
	Reason string `json:"reason"`
}

// newShopModule returns the module shop, which is all that rules can see of the service.
func newShopModule() (*interp.Module, error) {
	cents := map[string]int{"tea": 300, "cake": 450, "teapot": 2500}
	return interp.NewModule("shop", map[string]any{
		"CURRENCY": "EUR",
		"price": func(item string) (int, error) {
			if price, ok := cents[item]; ok {
				return price, nil
			}
			return 0, &interp.Error{Class: "KeyError", Message: item}
		},
	})
}
