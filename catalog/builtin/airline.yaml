id: airline
families:
  - id: seat_selection
    description_terse: Assign a seat on a flight booking.
    variants:
      - name: assign_window_seat
        qualifier: window
        description: Assign the passenger on a flight booking a window seat, taking the free one nearest the front of the cabin.
        parameters:
          booking_ref: {type: string, description: Six-character booking reference}
        required: [booking_ref]
        query: Put me in a window seat on booking KX4T9B.
        query_arguments: {booking_ref: KX4T9B}
        query_implied: On booking KX4T9B, sit me where I can watch the Alps go by below.
      - name: assign_aisle_seat
        qualifier: aisle
        description: Assign an aisle seat to the passenger on a flight booking. Any seat held earlier is released to the cabin.
        parameters:
          booking_ref: {type: string, description: Six-character booking reference}
        required: [booking_ref]
        query: Aisle seat for PL82QD, please.
        query_arguments: {booking_ref: PL82QD}
        query_implied: I get up for the toilet a lot and hate climbing over people. Pick my seat accordingly on PL82QD.
      - name: assign_exit_seat
        qualifier: exit
        description: Assign a seat in the cabin's exit row, which has extra legroom. The passenger on the flight booking must be an adult.
        parameters:
          booking_ref: {type: string, description: Six-character booking reference}
        required: [booking_ref]
        query: Can you move me to the exit row? My flight reference is ZM37HC.
        query_arguments: {booking_ref: ZM37HC}
        query_implied: I'm six foot seven and my knees get crushed on planes. Find me a better spot on ZM37HC; I'm happy to work the door in an emergency.
      - name: assign_bassinet_seat
        qualifier: bassinet
        description: Assign the passenger a bulkhead seat with a bassinet fitting. Each cabin has only a few, one per flight booking.
        parameters:
          booking_ref: {type: string, description: Six-character booking reference}
        required: [booking_ref]
        query: We need a bassinet seat on reservation RW65NA.
        query_arguments: {booking_ref: RW65NA}
        query_implied: Seat me somewhere my three-month-old can lie flat and sleep on the plane. The reference is RW65NA.
  - id: special_meal
    description_terse: Request a special meal on a flight booking.
    variants:
      - name: request_vegan_meal
        qualifier: vegan
        description: Request a vegan meal (VGML) for the passenger on a flight booking. It is served in place of the standard tray.
        parameters:
          booking_ref: {type: string, description: Six-character booking reference}
        required: [booking_ref]
        query: Add a vegan meal to booking TB19XE.
        query_arguments: {booking_ref: TB19XE}
        query_implied: I don't eat meat, fish, eggs, cheese or honey. Sort out my dinner on board for TB19XE.
      - name: request_kosher_meal
        qualifier: kosher
        description: Request a kosher meal (KSML) on a flight booking. It reaches the passenger sealed, in place of the standard tray.
        parameters:
          booking_ref: {type: string, description: Six-character booking reference}
        required: [booking_ref]
        query: My flight is under HN50JS and I'd like the kosher option.
        query_arguments: {booking_ref: HN50JS}
        query_implied: Rabbi Stern is flying on HN50JS. Please make sure there's a lunch he can eat.
      - name: request_halal_meal
        qualifier: halal
        description: Request that the passenger on a flight booking be served a halal meal (MOML) from a certified caterer.
        parameters:
          booking_ref: {type: string, description: Six-character booking reference}
        required: [booking_ref]
        query: Could you order halal food for reservation DQ73LV?
        query_arguments: {booking_ref: DQ73LV}
        query_implied: I'm Muslim, so the food on my flight has to follow Islamic rules. Booking DQ73LV.
      - name: request_diabetic_meal
        qualifier: diabetic
        description: Request a diabetic meal (DBML), low in sugar and refined starch, to be served to the passenger on a flight booking.
        parameters:
          booking_ref: {type: string, description: Six-character booking reference}
        required: [booking_ref]
        query: Dad needs the diabetic meal. His booking is GF28WY.
        query_arguments: {booking_ref: GF28WY}
        query_implied: Dad takes insulin, so his in-flight dinner has to suit that. He's on GF28WY.
  - id: oversize_baggage
    description_terse: Add oversize baggage to a flight booking.
    variants:
      - name: add_ski_baggage
        qualifier: ski
        description: Add ski equipment to a passenger's flight booking as oversize hold baggage, up to 23 kg with boots.
        parameters:
          booking_ref: {type: string, description: Six-character booking reference}
        required: [booking_ref]
        query: I'm bringing a ski bag on booking VC41MK, can you add it?
        query_arguments: {booking_ref: VC41MK}
        query_implied: I'm spending a week on the pistes at Kitzbühel and want to check in my own gear. Booking VC41MK.
      - name: add_golf_baggage
        qualifier: golf
        description: Add one golf bag to a flight booking. The passenger hands it in at the oversize baggage desk for the hold.
        parameters:
          booking_ref: {type: string, description: Six-character booking reference}
        required: [booking_ref]
        query: Add golf equipment to my flight, reference SJ96PU.
        query_arguments: {booking_ref: SJ96PU}
        query_implied: My irons, driver and putter are coming with me to St Andrews. Put them on SJ96PU.
      - name: add_bicycle_baggage
        qualifier: bicycle
        description: Add a boxed bicycle to a flight booking as oversize hold baggage. The passenger must take the pedals off first.
        parameters:
          booking_ref: {type: string, description: Six-character booking reference}
        required: [booking_ref]
        query: Please register a bicycle as luggage on EY07RT.
        query_arguments: {booking_ref: EY07RT}
        query_implied: I'm going to ride a Tour de France stage on my own carbon Bianchi. Get it onto the plane for me, booking EY07RT.
      - name: add_instrument_baggage
        qualifier: instrument
        description: Add a musical instrument in a hard case to the passenger's flight booking, carried in the hold as oversize baggage.
        parameters:
          booking_ref: {type: string, description: Six-character booking reference}
        required: [booking_ref]
        query: Booking AU52ZF needs a large instrument added to the checked luggage.
        query_arguments: {booking_ref: AU52ZF}
        query_implied: My tuba has to fly with me on AU52ZF. Can you arrange that?
  - id: airport_assistance
    description_terse: Arrange airport assistance for a flight booking.
    variants:
      - name: arrange_wheelchair_assistance
        qualifier: wheelchair
        description: Arrange wheelchair assistance at the airport for the passenger on a flight booking, from check-in to the aircraft door.
        parameters:
          booking_ref: {type: string, description: Six-character booking reference}
        required: [booking_ref]
        query: I'll need a wheelchair at the airport. Booking MB84CG.
        query_arguments: {booking_ref: MB84CG}
        query_implied: Grandma has just had her hip done and can't walk as far as the gate. Can someone help? She's on MB84CG.
      - name: arrange_visual_assistance
        qualifier: visual
        description: Arrange airport assistance for a passenger with a visual impairment. Staff named on the flight booking escort them through the terminal.
        parameters:
          booking_ref: {type: string, description: Six-character booking reference}
        required: [booking_ref]
        query: Please note on NT63DW that I need visual assistance at the airport.
        query_arguments: {booking_ref: NT63DW}
        query_implied: I use a white cane and can't make out the departure boards. I'd like some help when I fly on NT63DW.
      - name: arrange_hearing_assistance
        qualifier: hearing
        description: Arrange hearing assistance on a flight booking, so that airport staff give the passenger every announcement in writing.
        parameters:
          booking_ref: {type: string, description: Six-character booking reference}
        required: [booking_ref]
        query: Set up hearing assistance for the traveler on JL15YH.
        query_arguments: {booking_ref: JL15YH}
        query_implied: I'm deaf and worried about missing a gate change. Reference JL15YH, what can you set up for me?
      - name: arrange_minor_assistance
        qualifier: minor
        description: Arrange airport assistance for an unaccompanied minor on a flight booking. Staff supervise the passenger until a named adult collects them.
        parameters:
          booking_ref: {type: string, description: Six-character booking reference}
        required: [booking_ref]
        query: Book the unaccompanied minor service for CW39EK.
        query_arguments: {booking_ref: CW39EK}
        query_implied: My nine-year-old is flying to her dad's by herself on CW39EK. I want somebody looking after her.
