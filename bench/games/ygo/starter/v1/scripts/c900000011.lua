-- Kilnwork Overhaul
define {
  activation { 0, does = { target(special_summon(), mine(LOCATION_GRAVE, named(KILNWORK), monster)) } },
}
