package fields

import "testing"

func TestHidePassword(t *testing.T) {
	for uri, want := range map[string]string{
		"mongodb://etl:a b@c@m1:27017/shop.orders": "mongodb://etl:***@m1:27017/shop.orders",
		"mongodb://etl:pw42#m1:27017/shop.orders":  "mongodb://etl:***/shop.orders",
		"mongodb://etl@m1/shop.orders":             "mongodb://etl@m1/shop.orders",
		"mongodb://m1:27017,m2:27017/shop.orders":  "mongodb://m1:27017,m2:27017/shop.orders",
		"mongodb://[fd00::a]:27017/shop.orders":    "mongodb://[fd00::a]:27017/shop.orders",
		"":                                         "",
	} {
		if got := hidePassword(uri); got != want {
			t.Errorf("%s: got %s, want %s", uri, got, want)
		}
	}
}
