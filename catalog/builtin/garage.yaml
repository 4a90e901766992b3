id: garage
families:
  - id: repair_booking
    description_terse: Book a vehicle in for a repair.
    variants:
      - name: book_brake_repair
        qualifier: brake
        description: Book a vehicle into the garage for brake repair. A mechanic checks the pads and discs before quoting.
        parameters:
          plate: {type: string, description: Vehicle license plate}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [plate, date]
        query: Book 7KLM392 in for a brake repair tomorrow, January 14, 2027.
        query_arguments: {plate: "7KLM392", date: "2027-01-14"}
        query_implied: My car squeals when I slow down and takes ages to stop. Can you take it tomorrow, January 21, 2027? Plate 7KLM392.
      - name: book_exhaust_repair
        qualifier: exhaust
        description: Book an exhaust repair at the garage, where a mechanic welds or replaces the faulty section while the vehicle is on the lift.
        parameters:
          plate: {type: string, description: Vehicle license plate}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [plate, date]
        query: The exhaust on BD19 XRT needs fixing. Put it in the diary for next Tuesday, 2 February 2027.
        query_arguments: {plate: BD19 XRT, date: "2027-02-02"}
        query_implied: The muffler's hanging off BD19 XRT and it roars like a tractor. I'll bring it in tomorrow, 9 February 2027.
      - name: book_clutch_repair
        qualifier: clutch
        description: Book a vehicle with a manual gearbox in for clutch repair. The garage sets a mechanic aside for the whole day.
        parameters:
          plate: {type: string, description: Vehicle license plate}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [plate, date]
        query: Clutch job for plate 4TRW815, this Wednesday, March 3, 2027.
        query_arguments: {plate: "4TRW815", date: "2027-03-03"}
        query_implied: The left pedal in my stick shift is slipping and I can barely get into first. Book 4TRW815 for tomorrow, March 10, 2027.
      - name: book_windshield_repair
        qualifier: windshield
        description: Book a windshield repair for a vehicle. The garage's mechanic fills small damage with resin or fits a replacement.
        parameters:
          plate: {type: string, description: Vehicle license plate}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [plate, date]
        query: I'd like my windshield repaired tomorrow, April 7, 2027. The plate is 9HJC204.
        query_arguments: {plate: "9HJC204", date: "2027-04-07"}
        query_implied: A stone flew up on the highway and now there's a crack right across my view of the road. 9HJC204, tomorrow, April 14, 2027, if you can.
  - id: fluid_lookup
    description_terse: Look up which fluid a vehicle takes.
    variants:
      - name: lookup_oil_fluid
        qualifier: oil
        description: Look up the oil that a vehicle's engine takes, with grade and capacity, in the garage's fluid tables.
        parameters:
          plate: {type: string, description: Vehicle license plate}
        required: [plate]
        query: Which oil does 6PNB447 take?
        query_arguments: {plate: "6PNB447"}
        query_implied: The dipstick on 6PNB447 reads low. Should I buy 5W-30 or 0W-20?
      - name: lookup_coolant_fluid
        qualifier: coolant
        description: Look up a vehicle's coolant in the garage's fluid tables. Returns the approved grade, mix ratio and capacity.
        parameters:
          plate: {type: string, description: Vehicle license plate}
        required: [plate]
        query: Tell me the right coolant for the car with plate LM68 KPE.
        query_arguments: {plate: LM68 KPE}
        query_implied: What kind of antifreeze goes in the radiator of LM68 KPE?
      - name: lookup_transmission_fluid
        qualifier: transmission
        description: Look up the grade and capacity of transmission fluid for a vehicle, as listed in the garage's tables.
        parameters:
          plate: {type: string, description: Vehicle license plate}
        required: [plate]
        query: What's the transmission fluid spec for 2VGD736?
        query_arguments: {plate: "2VGD736"}
        query_implied: Does the automatic gearbox in 2VGD736 take Dexron or something else?
      - name: lookup_refrigerant_fluid
        qualifier: refrigerant
        description: Look up which refrigerant a vehicle uses. The garage's fluid tables give the grade and the capacity in grams.
        parameters:
          plate: {type: string, description: Vehicle license plate}
        required: [plate]
        query: Refrigerant type for plate 8FSA159?
        query_arguments: {plate: "8FSA159"}
        query_implied: The A/C in 8FSA159 blows warm. What do I recharge it with?
  - id: tire_quote
    description_terse: Quote a set of tires for a vehicle.
    variants:
      - name: quote_winter_tires
        qualifier: winter
        description: Quote a set of four winter tires in the vehicle's size, fitted and balanced at the garage.
        parameters:
          plate: {type: string, description: Vehicle license plate}
        required: [plate]
        query: How much for winter tires on 5RQE628?
        query_arguments: {plate: "5RQE628"}
        query_implied: I'm moving to Minnesota and need rubber that grips on snow and ice. Price a set for 5RQE628.
      - name: quote_offroad_tires
        qualifier: offroad
        description: Quote four offroad tires with deep tread for a vehicle. The garage's price covers the set fitted and balanced.
        parameters:
          plate: {type: string, description: Vehicle license plate}
        required: [plate]
        query: Quote me offroad tires for my truck, plate 3XUM970.
        query_arguments: {plate: "3XUM970"}
        query_implied: I take my Jeep, 3XUM970, through mud and over boulders every weekend. What would a set of tires for that cost?
      - name: quote_racing_tires
        qualifier: racing
        description: Quote a set of soft-compound racing tires for a vehicle, fitted at the garage. They are not street legal.
        parameters:
          plate: {type: string, description: Vehicle license plate}
        required: [plate]
        query: I'm after a price on racing tires for 1ZTK583.
        query_arguments: {plate: "1ZTK583"}
        query_implied: I want to shave seconds off my laps at Laguna Seca. What do slicks cost for 1ZTK583?
      - name: quote_runflat_tires
        qualifier: runflat
        description: Quote runflat tires with reinforced sidewalls, as a set of four fitted to the vehicle by the garage.
        parameters:
          plate: {type: string, description: Vehicle license plate}
        required: [plate]
        query: What would a set of runflat tires come to for YH21 WCN?
        query_arguments: {plate: YH21 WCN}
        query_implied: YH21 WCN has no spare, so price me the kind of tires I can keep driving on after a puncture.
  - id: roadside_help
    description_terse: Send roadside help to a vehicle.
    variants:
      - name: send_battery_help
        qualifier: battery
        description: Send a roadside mechanic from the garage to help a stranded vehicle by boosting or replacing its battery.
        parameters:
          plate: {type: string, description: Vehicle license plate}
          location: {type: string, description: Where the vehicle is}
        required: [plate, location]
        query: Dead battery on 7CWY261, I'm at 40 Harbor Street, Salem. Please send someone.
        query_arguments: {plate: "7CWY261", location: "40 Harbor Street, Salem"}
        query_implied: I left the headlights on all night and now it just clicks when I turn the key. 7CWY261, at 18 Elm Road, Salem.
      - name: send_fuel_help
        qualifier: fuel
        description: Send roadside help with ten liters of fuel, enough to get a stranded vehicle moving. The garage bills at cost.
        parameters:
          plate: {type: string, description: Vehicle license plate}
          location: {type: string, description: Where the vehicle is}
        required: [plate, location]
        query: Can you bring fuel to 4NDH508? I'm on Route 9 at mile marker 31, just north of Poughkeepsie.
        query_arguments: {plate: "4NDH508", location: "Route 9 at mile marker 31, just north of Poughkeepsie"}
        query_implied: The needle was on E and I thought I'd make it. I didn't. 4NDH508, on the shoulder of I-84 east at exit 48 in Hartford.
      - name: send_lockout_help
        qualifier: lockout
        description: Send the garage's roadside mechanic to help with a lockout, opening the stranded vehicle without damage.
        parameters:
          plate: {type: string, description: Vehicle license plate}
          location: {type: string, description: Where the vehicle is}
        required: [plate, location]
        query: I need lockout service for 9BEP734 at Northgate Mall, Seattle, parking level 2.
        query_arguments: {plate: "9BEP734", location: "Northgate Mall, Seattle, parking level 2"}
        query_implied: My keys are on the driver's seat and the doors won't budge. Plate 9BEP734, outside 220 Pine Avenue, Tacoma.
      - name: send_winch_help
        qualifier: winch
        description: Send a roadside truck with a winch from the garage to help recover a stranded vehicle onto firm ground.
        parameters:
          plate: {type: string, description: Vehicle license plate}
          location: {type: string, description: Where the vehicle is}
        required: [plate, location]
        query: Send a winch out to Quarry Lane, Buxton, for KT17 OVB.
        query_arguments: {plate: KT17 OVB, location: "Quarry Lane, Buxton"}
        query_implied: I've slid into a ditch on Mill Lane, Bakewell. Nobody's hurt, but the wheels just spin. It's KT17 OVB.
