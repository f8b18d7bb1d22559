package main

func Example() {
	main()
	// Output:
	// home: 360 cents
	// abroad: 1350 cents
	// Traceback (most recent call last):
	//   File "<frozen shipping.rates>", line 8, in quote
	// KeyError: 'moon'
	// modules compiled: 2
}
