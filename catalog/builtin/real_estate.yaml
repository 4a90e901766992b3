id: real_estate
families:
  - id: property_listings
    description_terse: Search property listings in a city.
    variants:
      - name: search_apartment_listings
        qualifier: apartment
        description: Search the property listings in a city for an apartment, returning the address, asking price and floor area of each.
        parameters:
          city: {type: string, description: City to search}
        required: [city]
        query: Search apartment listings in Portland, Oregon.
        query_arguments: {city: "Portland, Oregon"}
        query_implied: I'm looking for a one-bedroom place to live in Chicago, ideally high up in a building with a doorman.
      - name: search_farm_listings
        qualifier: farm
        description: Search farm listings around a city. Each property comes with its address, asking price and acreage.
        parameters:
          city: {type: string, description: City to search}
        required: [city]
        query: Is there a farm for sale near Lancaster, Pennsylvania?
        query_arguments: {city: "Lancaster, Pennsylvania"}
        query_implied: We want to buy somewhere outside Boise where we can raise cattle and grow barley.
      - name: search_office_listings
        qualifier: office
        description: Search a city's commercial property listings for office space, with the address, floor area and asking price.
        parameters:
          city: {type: string, description: City to search}
        required: [city]
        query: Show me office space on the market in Austin.
        query_arguments: {city: Austin}
        query_implied: Our startup needs room for forty desks and two meeting rooms in Raleigh. What's available?
      - name: search_warehouse_listings
        qualifier: warehouse
        description: Search warehouse listings in a city, giving each industrial property's address, clear height and asking price.
        parameters:
          city: {type: string, description: City to search}
        required: [city]
        query: warehouse listings, Memphis
        query_arguments: {city: Memphis}
        query_implied: Find us a building in Reno that can hold 3,000 pallets, with loading docks and space for forklifts.
  - id: nearby_amenities
    description_terse: List amenities near a property.
    variants:
      - name: list_nearby_schools
        qualifier: schools
        description: List the schools nearby for a property address, with the distance to each and whether a buyer would be in its catchment.
        parameters:
          address: {type: string, description: Property address}
        required: [address]
        query: Which schools are near 14 Alder Court, Madison?
        query_arguments: {address: "14 Alder Court, Madison"}
        query_implied: If we bought 14 Alder Court, Madison, where would our daughter go for third grade?
      - name: list_nearby_transit
        qualifier: transit
        description: List nearby transit stops for a property address, so a buyer can see the routes and the walking distance.
        parameters:
          address: {type: string, description: Property address}
        required: [address]
        query: What transit is there around 902 Fulton Street, Brooklyn?
        query_arguments: {address: "902 Fulton Street, Brooklyn"}
        query_implied: I don't drive. Where would I catch a bus or train if I lived at 77 Cedar Avenue, Minneapolis?
      - name: list_nearby_parks
        qualifier: parks
        description: List nearby parks by distance from a property address, with the size and facilities that a buyer would find at each.
        parameters:
          address: {type: string, description: Property address}
        required: [address]
        query: List the parks close to 360 Linden Way, Sacramento.
        query_arguments: {address: "360 Linden Way, Sacramento"}
        query_implied: Is there any green space near 360 Linden Way, Sacramento, for picnics and throwing a frisbee?
      - name: list_nearby_hospitals
        qualifier: hospitals
        description: List the hospitals nearby, giving a buyer the distance and driving time to each from a property address.
        parameters:
          address: {type: string, description: Property address}
        required: [address]
        query: How far are the nearest hospitals from 58 Ridge Road, Asheville?
        query_arguments: {address: "58 Ridge Road, Asheville"}
        query_implied: Before we make an offer on 58 Ridge Road, Asheville, I want to know where the closest ER is.
  - id: property_inspection
    description_terse: Order an inspection of a property.
    variants:
      - name: order_roof_inspection
        qualifier: roof
        description: Order a roof inspection at a property address. A licensed inspector sends the buyer an estimate of its remaining life.
        parameters:
          address: {type: string, description: Property address}
        required: [address]
        query: Order a roof inspection for 211 Maple Drive, Dayton.
        query_arguments: {address: "211 Maple Drive, Dayton"}
        query_implied: Some shingles are missing at 211 Maple Drive, Dayton. Get someone to look before we close.
      - name: order_termite_inspection
        qualifier: termite
        description: Order a termite inspection for a property address, with the licensed inspector's certificate that a buyer's lender may require.
        parameters:
          address: {type: string, description: Property address}
        required: [address]
        query: The lender wants a termite inspection at 45 Bayou Lane, Mobile. Please arrange it.
        query_arguments: {address: "45 Bayou Lane, Mobile"}
        query_implied: At the viewing of 45 Bayou Lane, Mobile, the joists sounded hollow, as if something's been eating them. Have that checked.
      - name: order_plumbing_inspection
        qualifier: plumbing
        description: Order a plumbing inspection, in which a licensed inspector tests the supply and waste lines at a property address for the buyer.
        parameters:
          address: {type: string, description: Property address}
        required: [address]
        query: Can you get the plumbing inspected at 730 Grant Street, Buffalo?
        query_arguments: {address: "730 Grant Street, Buffalo"}
        query_implied: The taps run brown and the toilets gurgle at 730 Grant Street, Buffalo. I want a professional opinion before buying.
      - name: order_electrical_inspection
        qualifier: electrical
        description: Order an electrical inspection of a property address. The licensed inspector tells the buyer what falls short of code.
        parameters:
          address: {type: string, description: Property address}
        required: [address]
        query: We need an electrical inspection done on 19 Orchard Place, Albany.
        query_arguments: {address: "19 Orchard Place, Albany"}
        query_implied: The house we're buying, 19 Orchard Place, Albany, has a 1950s fuse box and flickering lights. Send somebody to assess it.
  - id: land_records
    description_terse: Pull a land registry record for a property.
    variants:
      - name: pull_ownership_record
        qualifier: ownership
        description: Pull the ownership record for a property address from the land registry, tracing the title from buyer to buyer.
        parameters:
          address: {type: string, description: Property address}
        required: [address]
        query: Pull the ownership history of 8 Harbor View, Annapolis.
        query_arguments: {address: "8 Harbor View, Annapolis"}
        query_implied: Whose name is on the deed to 8 Harbor View, Annapolis?
      - name: pull_zoning_record
        qualifier: zoning
        description: Pull the land registry's zoning record for a property address, which tells a buyer the permitted uses and building height.
        parameters:
          address: {type: string, description: Property address}
        required: [address]
        query: What's the zoning at 1500 Canal Street, Tampa?
        query_arguments: {address: "1500 Canal Street, Tampa"}
        query_implied: Is the lot at 1500 Canal Street, Tampa, designated residential only, or could a shop legally go there?
      - name: pull_boundary_record
        qualifier: boundary
        description: Pull the boundary record for a property address. The land registry supplies a surveyed plan that a buyer can rely on.
        parameters:
          address: {type: string, description: Property address}
        required: [address]
        query: I'd like the boundary record for 62 Foxglove Lane, Eugene.
        query_arguments: {address: "62 Foxglove Lane, Eugene"}
        query_implied: Where exactly does the yard at 62 Foxglove Lane, Eugene, end and the one next door begin?
      - name: pull_lien_record
        qualifier: lien
        description: Pull the lien record on a property address from the land registry, listing claims that a buyer would inherit.
        parameters:
          address: {type: string, description: Property address}
        required: [address]
        query: Run a lien search on 407 Summit Avenue, Tucson.
        query_arguments: {address: "407 Summit Avenue, Tucson"}
        query_implied: I hear the seller of 407 Summit Avenue, Tucson, never paid his contractor. Are any debts attached to the house?
