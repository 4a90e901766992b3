id: shipping
families:
  - id: freight_quote
    description_terse: Quote freight for a shipment.
    variants:
      - name: quote_air_freight
        qualifier: air
        description: Quote air freight for a saved shipment. The carrier prices by actual or volumetric weight, whichever is greater.
        parameters:
          shipment_id: {type: string, description: Shipment number}
        required: [shipment_id]
        query: Get an air freight quote for shipment SH-48210.
        query_arguments: {shipment_id: SH-48210}
        query_implied: What would it cost to put SH-48210 on a cargo plane?
      - name: quote_sea_freight
        qualifier: sea
        description: Quote sea freight for a saved shipment, with the carrier's price from port to port and the days in transit.
        parameters:
          shipment_id: {type: string, description: Shipment number}
        required: [shipment_id]
        query: How much to send SH-90573 by sea?
        query_arguments: {shipment_id: SH-90573}
        query_implied: There's no hurry on SH-90573. Price it on a Maersk vessel across the Pacific.
      - name: quote_rail_freight
        qualifier: rail
        description: Quote the carrier's price and transit days for moving a saved shipment as rail freight between inland terminals.
        parameters:
          shipment_id: {type: string, description: Shipment number}
        required: [shipment_id]
        query: I'd like a rail rate on shipment SH-26148.
        query_arguments: {shipment_id: SH-26148}
        query_implied: Could SH-26148 go in a Union Pacific boxcar, and for how much?
      - name: quote_road_freight
        qualifier: road
        description: Quote road freight for a saved shipment, door to door. The carrier's price includes tolls and loading.
        parameters:
          shipment_id: {type: string, description: Shipment number}
        required: [shipment_id]
        query: Road freight price for SH-71935, please.
        query_arguments: {shipment_id: SH-71935}
        query_implied: What's the rate if an eighteen-wheeler hauls SH-71935 the whole way?
  - id: handling_label
    description_terse: Print a handling label for a shipment.
    variants:
      - name: print_fragile_label
        qualifier: fragile
        description: Print a fragile handling label for a shipment, which tells the carrier to sort the parcel by hand.
        parameters:
          shipment_id: {type: string, description: Shipment number}
        required: [shipment_id]
        query: Print a fragile label for SH-35067.
        query_arguments: {shipment_id: SH-35067}
        query_implied: SH-35067 is full of crystal champagne flutes. Give me the right sticker for the box.
      - name: print_perishable_label
        qualifier: perishable
        description: Print a perishable handling label, so that the carrier keeps the shipment's parcel chilled at every stop.
        parameters:
          shipment_id: {type: string, description: Shipment number}
        required: [shipment_id]
        query: Shipment SH-62489 needs a perishable label.
        query_arguments: {shipment_id: SH-62489}
        query_implied: We've packed fresh salmon fillets in SH-62489. Label it accordingly.
      - name: print_flammable_label
        qualifier: flammable
        description: Print the red flammable handling label for a shipment. The carrier treats the parcel as class 3 dangerous goods.
        parameters:
          shipment_id: {type: string, description: Shipment number}
        required: [shipment_id]
        query: Can I get a flammable sticker for SH-17752?
        query_arguments: {shipment_id: SH-17752}
        query_implied: There's lighter fluid and paint thinner in SH-17752. Print whatever has to go on the outside.
      - name: print_heavy_label
        qualifier: heavy
        description: Print a heavy handling label for a shipment, warning the carrier that the parcel takes two people to lift.
        parameters:
          shipment_id: {type: string, description: Shipment number}
        required: [shipment_id]
        query: Label SH-83904 as heavy.
        query_arguments: {shipment_id: SH-83904}
        query_implied: SH-83904 has a blacksmith's anvil in it. Mark the box so nobody gets a nasty surprise.
  - id: parcel_redirect
    description_terse: Redirect a shipment to another delivery point.
    variants:
      - name: redirect_to_locker
        qualifier: locker
        description: Redirect a shipment to the parcel locker nearest its delivery address. The carrier texts the recipient when it arrives.
        parameters:
          shipment_id: {type: string, description: Shipment number}
        required: [shipment_id]
        query: Send SH-54316 to a locker instead.
        query_arguments: {shipment_id: SH-54316}
        query_implied: Have SH-54316 left in one of those self-service cabinets that I can open with a code at midnight.
      - name: redirect_to_neighbor
        qualifier: neighbor
        description: Redirect a shipment's delivery to a neighbor. The carrier leaves the recipient a card saying who has the parcel.
        parameters:
          shipment_id: {type: string, description: Shipment number}
        required: [shipment_id]
        query: I won't be in, so please leave SH-29870 with a neighbor.
        query_arguments: {shipment_id: SH-29870}
        query_implied: The people next door are happy to take SH-29870 in for me. Tell the driver.
      - name: redirect_to_workplace
        qualifier: workplace
        description: Redirect a shipment to the workplace saved in the recipient's profile, where the carrier makes the parcel delivery on weekdays.
        parameters:
          shipment_id: {type: string, description: Shipment number}
        required: [shipment_id]
        query: Reroute parcel SH-76041 to my workplace.
        query_arguments: {shipment_id: SH-76041}
        query_implied: I'm at my desk downtown from nine to five all week. Bring SH-76041 to me there; you have the address.
      - name: redirect_to_depot
        qualifier: depot
        description: Redirect a shipment to the carrier's local depot, which holds the parcel ten days for the recipient in place of delivery.
        parameters:
          shipment_id: {type: string, description: Shipment number}
        required: [shipment_id]
        query: Could you hold SH-40628 at the depot?
        query_arguments: {shipment_id: SH-40628}
        query_implied: Don't put SH-40628 on the van. I'll drive over to your sorting center and get it from the counter.
  - id: delivery_proof
    description_terse: Get proof of delivery for a shipment.
    variants:
      - name: get_signature_proof
        qualifier: signature
        description: Get the signature that the carrier collected as proof of delivery for a shipment, with the printed name beneath it.
        parameters:
          shipment_id: {type: string, description: Shipment number}
        required: [shipment_id]
        query: Show me the signature for delivery SH-68193.
        query_arguments: {shipment_id: SH-68193}
        query_implied: Let me see what the recipient scribbled on the driver's pad on taking SH-68193.
      - name: get_photo_proof
        qualifier: photo
        description: Get the photo that the carrier took of a shipment's parcel as proof of delivery. It is kept for ninety days.
        parameters:
          shipment_id: {type: string, description: Shipment number}
        required: [shipment_id]
        query: Is there a delivery photo of SH-12457?
        query_arguments: {shipment_id: SH-12457}
        query_implied: I want to see what the box looked like on the porch when SH-12457 was dropped off.
      - name: get_gps_proof
        qualifier: gps
        description: Get GPS proof of delivery for a shipment, the position that the carrier's scanner recorded at handover.
        parameters:
          shipment_id: {type: string, description: Shipment number}
        required: [shipment_id]
        query: Pull the GPS record for the drop-off of SH-95720.
        query_arguments: {shipment_id: SH-95720}
        query_implied: At what latitude and longitude was SH-95720 marked as delivered?
      - name: get_timestamp_proof
        qualifier: timestamp
        description: Get the carrier's certified timestamp for a shipment, as proof that delivery met the agreed service level.
        parameters:
          shipment_id: {type: string, description: Shipment number}
        required: [shipment_id]
        query: I need the delivery timestamp on SH-37286.
        query_arguments: {shipment_id: SH-37286}
        query_implied: The customer claims SH-37286 turned up after noon. At what hour and minute did it really get there?
