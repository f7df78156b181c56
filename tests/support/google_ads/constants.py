"""The places and languages that the fake knows. The IDs of towns and postal codes are made up."""

LANGUAGES = [
    {"resourceName": f"languageConstants/{1000 + index}", "id": str(1000 + index), "code": code}
    for index, code in enumerate(("en", "de", "fr", "es", "it", "ja", "pt", "zh_CN"))
]
PLACES = [
    {
        "resourceName": f"geoTargetConstants/{number}",
        "id": str(number),
        "name": name.partition(",")[0],
        "canonicalName": name,
        "countryCode": country,
        "targetType": kind,
        "status": "ENABLED",
    }
    for number, name, country, kind in (
        (2840, "United States", "US", "Country"),
        (2124, "Canada", "CA", "Country"),
        (2076, "Brazil", "BR", "Country"),
        (1600001, "Ontario,Canada", "CA", "Province"),
        (1600002, "Quebec,Canada", "CA", "Province"),
        (1500001, "Austin,Texas,United States", "US", "City"),
        (1500002, "Austin,Minnesota,United States", "US", "City"),
        (1500003, "Round Rock,Texas,United States", "US", "City"),
        (1500004, "Springfield,Illinois,United States", "US", "City"),
        (1500005, "Springfield,Illinois,United States", "US", "Municipality"),
        (1500006, "Austintown,Ohio,United States", "US", "City"),
        (1500007, "Manor,Texas,United States", "US", "City"),
        (9500001, "78701,Texas,United States", "US", "Postal Code"),
    )
]
