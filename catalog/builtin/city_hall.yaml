id: city_hall
families:
  - id: street_problem
    description_terse: Report a street problem to the council.
    variants:
      - name: report_pothole_problem
        qualifier: pothole
        description: Report a pothole to the city council. The resident gets a case number, and a street crew assesses the problem.
        parameters:
          street: {type: string, description: Street name}
        required: [street]
        query: I want to report a pothole on Garfield Avenue.
        query_arguments: {street: Garfield Avenue}
        query_implied: There's a crater in the asphalt on Garfield Avenue that nearly took my wheel off.
      - name: report_graffiti_problem
        qualifier: graffiti
        description: Report a graffiti problem on a street, so the city council can send a cleaning crew and give the resident a case number.
        parameters:
          street: {type: string, description: Street name}
        required: [street]
        query: Please let the council know about graffiti on Union Street.
        query_arguments: {street: Union Street}
        query_implied: Someone has spray-painted tags all over the underpass on Union Street.
      - name: report_streetlight_problem
        qualifier: streetlight
        description: Report a problem with a streetlight to the city council's maintenance crew. Returns a case number for the resident.
        parameters:
          street: {type: string, description: Street name}
        required: [street]
        query: Broken streetlight on Willow Crescent.
        query_arguments: {street: Willow Crescent}
        query_implied: Willow Crescent has been pitch black at night ever since the bulb on the pole went. Can the city fix it?
      - name: report_drain_problem
        qualifier: drain
        description: Report a blocked drain on a street. The city council opens a case for the resident and sends a crew to the problem.
        parameters:
          street: {type: string, description: Street name}
        required: [street]
        query: The drain on Kiln Road is blocked, can you log it?
        query_arguments: {street: Kiln Road}
        query_implied: The grate at the curb on Kiln Road is choked with leaves and a pond is forming. Tell the city.
  - id: waste_pickup
    description_terse: Request a waste pickup from the council.
    variants:
      - name: request_furniture_pickup
        qualifier: furniture
        description: Request a city council pickup of unwanted furniture. The resident leaves up to three bulky items at the street for the waste crew.
        parameters:
          address: {type: string, description: Resident's address}
        required: [address]
        query: Request a furniture pickup at 27 Birch Street.
        query_arguments: {address: "27 Birch Street"}
        query_implied: Can the city take away an old sofa and a wardrobe from 27 Birch Street?
      - name: request_electronics_pickup
        qualifier: electronics
        description: Request a pickup of electronics from a resident's address, which the city council's waste crew takes for recycling.
        parameters:
          address: {type: string, description: Resident's address}
        required: [address]
        query: I have electronics to be collected from 140 Station Road.
        query_arguments: {address: "140 Station Road"}
        query_implied: Two dead laptops and a TV are waiting to be hauled off at 140 Station Road.
      - name: request_chemicals_pickup
        qualifier: chemicals
        description: Request a pickup of household chemicals by the city council's hazardous waste crew. The resident must keep the containers sealed.
        parameters:
          address: {type: string, description: Resident's address}
        required: [address]
        query: Could the council collect some old chemicals from 9 Tanner Row?
        query_arguments: {address: "9 Tanner Row"}
        query_implied: I cleared out the shed at 9 Tanner Row and found bleach, turpentine and weedkiller. Please have them taken away.
      - name: request_textiles_pickup
        qualifier: textiles
        description: Request a textiles pickup at a resident's address. The city council's waste crew sorts what it collects for reuse.
        parameters:
          address: {type: string, description: Resident's address}
        required: [address]
        query: Textiles collection for 63 Chapel Lane, please.
        query_arguments: {address: "63 Chapel Lane"}
        query_implied: I've got six bags of worn-out shirts, sheets and curtains at 63 Chapel Lane. Can someone come for them?
  - id: street_permit
    description_terse: Apply to the council for a street permit.
    variants:
      - name: apply_busking_permit
        qualifier: busking
        description: Apply to the city council for a busking permit, which lets a resident perform on one street for a day.
        parameters:
          street: {type: string, description: Street name}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [street, date]
        query: Apply for a busking permit on Market Street for next month, on 15 May 2027.
        query_arguments: {street: Market Street, date: "2027-05-15"}
        query_implied: I'd like permission to play my violin for coins on Market Street next month, on 22 May 2027.
      - name: apply_filming_permit
        qualifier: filming
        description: Apply for a one-day filming permit on a street. The city council notifies each resident who is affected.
        parameters:
          street: {type: string, description: Street name}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [street, date]
        query: We need a filming permit for Dock Road three weeks from now, on 4 June 2027.
        query_arguments: {street: Dock Road, date: "2027-06-04"}
        query_implied: We're shooting a scene for our movie on Dock Road next month, on 11 June 2027. Get us cleared with the city.
      - name: apply_vending_permit
        qualifier: vending
        description: Apply for the city council's vending permit, allowing a resident to trade from a stall on a street for one day.
        parameters:
          street: {type: string, description: Street name}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [street, date]
        query: Can I get a vending permit for next month, July 3, 2027, on Lakeshore Drive?
        query_arguments: {street: Lakeshore Drive, date: "2027-07-03"}
        query_implied: I plan to sell hot dogs from a cart on Lakeshore Drive in three weeks, on July 10, 2027. Put in the paperwork.
      - name: apply_scaffolding_permit
        qualifier: scaffolding
        description: Apply for a scaffolding permit from the city council when a resident's building work will stand over a street.
        parameters:
          street: {type: string, description: Street name}
          date: {type: string, description: Date as YYYY-MM-DD}
        required: [street, date]
        query: Scaffolding permit for Albion Terrace, starting next month on 2027-04-19.
        query_arguments: {street: Albion Terrace, date: "2027-04-19"}
        query_implied: Our painters are putting up three stories of poles and planks on the sidewalk of Albion Terrace next month, on 26 April 2027. We need the city's OK.
  - id: civil_certificate
    description_terse: Order a certificate from the council's register.
    variants:
      - name: order_birth_certificate
        qualifier: birth
        description: Order a certified copy of a resident's birth certificate from the city council's register, for collection in five days.
        parameters:
          full_name: {type: string, description: Person named on the certificate}
        required: [full_name]
        query: Order a birth certificate for Amara Joy Nwosu.
        query_arguments: {full_name: Amara Joy Nwosu}
        query_implied: For her first passport, my daughter Amara Joy Nwosu needs the official paper showing when and where she came into the world.
      - name: order_marriage_certificate
        qualifier: marriage
        description: Order a marriage certificate from the city council's register. Either resident's name is enough to find the certified copy.
        parameters:
          full_name: {type: string, description: Person named on the certificate}
        required: [full_name]
        query: I've lost my marriage certificate and need another. The name is Tomas Lindqvist.
        query_arguments: {full_name: Tomas Lindqvist}
        query_implied: Immigration wants official proof that my wife and I really had a wedding. I'm Tomas Lindqvist.
      - name: order_death_certificate
        qualifier: death
        description: Order a certified copy of the death certificate that the city council's register holds for a former resident.
        parameters:
          full_name: {type: string, description: Person named on the certificate}
        required: [full_name]
        query: Please send for a copy of Edwin Marsh's death certificate.
        query_arguments: {full_name: Edwin Marsh}
        query_implied: My uncle Edwin Marsh passed away in May. Order me the official record of that for his life insurer.
      - name: order_residency_certificate
        qualifier: residency
        description: Order a residency certificate, a certified copy of the address that the city council's register shows for a resident.
        parameters:
          full_name: {type: string, description: Person named on the certificate}
        required: [full_name]
        query: Can you get me a residency certificate in the name of Mei Tanaka?
        query_arguments: {full_name: Mei Tanaka}
        query_implied: The university gives locals a discount if I bring something official saying I live in this town. My name is Mei Tanaka.
