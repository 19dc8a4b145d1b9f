-- Kitefair Encore
define {
  activation { 0, does = { choose(add_to_hand, mine(LOCATION_EXTRA, face_up, typed(TYPE_PENDULUM)), 2) } },
}
