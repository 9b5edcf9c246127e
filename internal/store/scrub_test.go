package store_test

func init() {
	byQuery["OfferScrub"] = with{"Scrub": "new"}
}
