package orders

// spread divides an amount among takers in proportion to their weights, and
// gives each its part. If every weight is zero, the first takes all.
//
// It rounds the running sum and not each part, so no minor unit is lost. If the
// amount is at most the sum of the weights, no part exceeds its weight.
func spread[T any](amount minor, takers []T, weight func(T) minor, give func(T, minor)) {
	if amount == 0 {
		return
	}
	whole := sum(takers, weight)
	if whole == 0 {
		give(takers[0], amount)
		return
	}
	var weighed, given minor
	for _, taker := range takers {
		weighed += weight(taker)
		due := amount.scaled(weighed, whole)
		give(taker, due-given)
		given = due
	}
}

func sum[T any](list []T, value func(T) minor) (total minor) {
	for _, element := range list {
		total += value(element)
	}
	return total
}
