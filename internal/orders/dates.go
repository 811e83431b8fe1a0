package orders

import "onceward/internal/fault"

// earliest is the start of 1971. A time before it is a program's zero value, in some time zone.
const earliest = 365 * Day

func checkNotZeroValue(faults *fault.Faults, pointer string, t Time) {
	if t < earliest {
		faults.Add(pointer, "%s is before 1971, so it is most likely a program's zero value. Send the true time, or leave it out if it is not known.", t)
	}
}

// checkDate refuses an "at" that cannot be true, since its entries would stay in that month for good.
func (s Step) checkDate(o *Order) error {
	if s.At == nil {
		return nil
	}
	if r, isReversal := s.Command.(reversal); isReversal && r.reversesOneAt(o, *s.At) {
		return nil
	}
	var faults fault.Faults
	checkNotZeroValue(&faults, "/at", *s.At)
	_, isMoney := s.Command.(Pay) // A payment may be a deposit, which comes before its order.
	if faults == nil && !isMoney && o.PlacedAt != nil && *s.At < min(*o.PlacedAt, o.CreatedAt)-Day {
		faults.Add("/at", "%s is more than a day before the order was placed, at %s. Check the year and the month, or leave it out.", s.At, o.PlacedAt)
	}
	return faults.Err()
}
