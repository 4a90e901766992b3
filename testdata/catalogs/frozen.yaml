# Frozen: a golden hash pins the requests that this catalog gives. Do not edit it.
version: frozen
domains:
  - id: garden
    families:
      - id: seed
        description_terse: List seeds in the garden store.
        variants:
          - name: garden_seed_herb
            qualifier: herb
            description: List seeds in the garden store, herb only.
            parameters: {bed: {type: string, description: "The bed's code, such as <A7> & so on"}}
            required: [bed]
            query: Show the herb seed data for bed A7.
            query_implied: Show seed data of kind 1 for bed A7.
          - name: garden_seed_flower
            qualifier: flower
            description: List seeds in the garden store, flower only.
            parameters: {bed: {type: string, description: "The bed's code, such as <A7> & so on"}}
            required: [bed]
            query: Show the flower seed data for bed A7.
            query_implied: Show seed data of kind 2 for bed A7.
          - name: garden_seed_grass
            qualifier: grass
            description: List seeds in the garden store, grass only.
            parameters: {bed: {type: string, description: "The bed's code, such as <A7> & so on"}}
            required: [bed]
            query: Show the grass seed data for bed A7.
            query_implied: Show seed data of kind 3 for bed A7.
          - name: garden_seed_vegetable
            qualifier: vegetable
            description: List seeds in the garden store, vegetable only.
            parameters: {bed: {type: string, description: "The bed's code, such as <A7> & so on"}, tags: {type: array, items: {type: string, enum: [new, old]}, maxItems: 2}}
            required: [bed]
            query: Show the vegetable seed data for bed A7.
            query_implied: Show seed data of kind 4 for bed A7.
      - id: watering
        description_terse: Get watering times for a garden bed.
        variants:
          - name: garden_watering_spring
            qualifier: spring
            description: Get watering times for a garden bed, spring only.
            parameters: {bed: {type: string, description: "The bed's code, such as <A7> & so on"}}
            required: [bed]
            query: Show the spring watering data for bed A7.
            query_implied: Show watering data of kind 1 for bed A7.
          - name: garden_watering_summer
            qualifier: summer
            description: Get watering times for a garden bed, summer only.
            parameters: {bed: {type: string, description: "The bed's code, such as <A7> & so on"}}
            required: [bed]
            query: Show the summer watering data for bed A7.
            query_implied: Show watering data of kind 2 for bed A7.
          - name: garden_watering_autumn
            qualifier: autumn
            description: Get watering times for a garden bed, autumn only.
            parameters: {bed: {type: string, description: "The bed's code, such as <A7> & so on"}}
            required: [bed]
            query: Show the autumn watering data for bed A7.
            query_implied: Show watering data of kind 3 for bed A7.
          - name: garden_watering_winter
            qualifier: winter
            description: Get watering times for a garden bed, winter only.
            parameters: {bed: {type: string, description: "The bed's code, such as <A7> & so on"}, tags: {type: array, items: {type: string, enum: [new, old]}, maxItems: 2}}
            required: [bed]
            query: Show the winter watering data for bed A7.
            query_implied: Show watering data of kind 4 for bed A7.
      - id: soil
        description_terse: Get soil readings for a garden bed.
        variants:
          - name: garden_soil_acidity
            qualifier: acidity
            description: Get soil readings for a garden bed, acidity only.
            parameters: {bed: {type: string, description: "The bed's code, such as <A7> & so on"}}
            required: [bed]
            query: Show the acidity soil data for bed A7.
            query_implied: Show soil data of kind 1 for bed A7.
          - name: garden_soil_moisture
            qualifier: moisture
            description: Get soil readings for a garden bed, moisture only.
            parameters: {bed: {type: string, description: "The bed's code, such as <A7> & so on"}}
            required: [bed]
            query: Show the moisture soil data for bed A7.
            query_implied: Show soil data of kind 2 for bed A7.
          - name: garden_soil_nitrogen
            qualifier: nitrogen
            description: Get soil readings for a garden bed, nitrogen only.
            parameters: {bed: {type: string, description: "The bed's code, such as <A7> & so on"}}
            required: [bed]
            query: Show the nitrogen soil data for bed A7.
            query_implied: Show soil data of kind 3 for bed A7.
          - name: garden_soil_temperature
            qualifier: temperature
            description: Get soil readings for a garden bed, temperature only.
            parameters: {bed: {type: string, description: "The bed's code, such as <A7> & so on"}, tags: {type: array, items: {type: string, enum: [new, old]}, maxItems: 2}}
            required: [bed]
            query: Show the temperature soil data for bed A7.
            query_implied: Show soil data of kind 4 for bed A7.
      - id: pest
        description_terse: List pest sightings in a garden bed.
        variants:
          - name: garden_pest_slug
            qualifier: slug
            description: List pest sightings in a garden bed, slug only.
            parameters: {bed: {type: string, description: "The bed's code, such as <A7> & so on"}}
            required: [bed]
            query: Show the slug pest data for bed A7.
            query_implied: Show pest data of kind 1 for bed A7.
          - name: garden_pest_aphid
            qualifier: aphid
            description: List pest sightings in a garden bed, aphid only.
            parameters: {bed: {type: string, description: "The bed's code, such as <A7> & so on"}}
            required: [bed]
            query: Show the aphid pest data for bed A7.
            query_implied: Show pest data of kind 2 for bed A7.
          - name: garden_pest_mole
            qualifier: mole
            description: List pest sightings in a garden bed, mole only.
            parameters: {bed: {type: string, description: "The bed's code, such as <A7> & so on"}}
            required: [bed]
            query: Show the mole pest data for bed A7.
            query_implied: Show pest data of kind 3 for bed A7.
          - name: garden_pest_pigeon
            qualifier: pigeon
            description: List pest sightings in a garden bed, pigeon only.
            parameters: {bed: {type: string, description: "The bed's code, such as <A7> & so on"}, tags: {type: array, items: {type: string, enum: [new, old]}, maxItems: 2}}
            required: [bed]
            query: Show the pigeon pest data for bed A7.
            query_implied: Show pest data of kind 4 for bed A7.
  - id: harbour
    families:
      - id: berth
        description_terse: List berths at a harbour quay.
        variants:
          - name: harbour_berth_vacant
            qualifier: vacant
            description: List berths at a harbour quay, vacant only.
            parameters: {quay: {type: string, description: "The quay's code, such as <A7> & so on"}}
            required: [quay]
            query: Show the vacant berth data for quay A7.
            query_implied: Show berth data of kind 1 for quay A7.
          - name: harbour_berth_booked
            qualifier: booked
            description: List berths at a harbour quay, booked only.
            parameters: {quay: {type: string, description: "The quay's code, such as <A7> & so on"}}
            required: [quay]
            query: Show the booked berth data for quay A7.
            query_implied: Show berth data of kind 2 for quay A7.
          - name: harbour_berth_flooded
            qualifier: flooded
            description: List berths at a harbour quay, flooded only.
            parameters: {quay: {type: string, description: "The quay's code, such as <A7> & so on"}}
            required: [quay]
            query: Show the flooded berth data for quay A7.
            query_implied: Show berth data of kind 3 for quay A7.
          - name: harbour_berth_reserved
            qualifier: reserved
            description: List berths at a harbour quay, reserved only.
            parameters: {quay: {type: string, description: "The quay's code, such as <A7> & so on"}, tags: {type: array, items: {type: string, enum: [new, old]}, maxItems: 2}}
            required: [quay]
            query: Show the reserved berth data for quay A7.
            query_implied: Show berth data of kind 4 for quay A7.
      - id: tide
        description_terse: Get tide tables for a harbour quay.
        variants:
          - name: harbour_tide_hourly
            qualifier: hourly
            description: Get tide tables for a harbour quay, hourly only.
            parameters: {quay: {type: string, description: "The quay's code, such as <A7> & so on"}}
            required: [quay]
            query: Show the hourly tide data for quay A7.
            query_implied: Show tide data of kind 1 for quay A7.
          - name: harbour_tide_daily
            qualifier: daily
            description: Get tide tables for a harbour quay, daily only.
            parameters: {quay: {type: string, description: "The quay's code, such as <A7> & so on"}}
            required: [quay]
            query: Show the daily tide data for quay A7.
            query_implied: Show tide data of kind 2 for quay A7.
          - name: harbour_tide_weekly
            qualifier: weekly
            description: Get tide tables for a harbour quay, weekly only.
            parameters: {quay: {type: string, description: "The quay's code, such as <A7> & so on"}}
            required: [quay]
            query: Show the weekly tide data for quay A7.
            query_implied: Show tide data of kind 3 for quay A7.
          - name: harbour_tide_monthly
            qualifier: monthly
            description: Get tide tables for a harbour quay, monthly only.
            parameters: {quay: {type: string, description: "The quay's code, such as <A7> & so on"}, tags: {type: array, items: {type: string, enum: [new, old]}, maxItems: 2}}
            required: [quay]
            query: Show the monthly tide data for quay A7.
            query_implied: Show tide data of kind 4 for quay A7.
      - id: cargo
        description_terse: List cargo waiting at a harbour quay.
        variants:
          - name: harbour_cargo_frozen
            qualifier: frozen
            description: List cargo waiting at a harbour quay, frozen only.
            parameters: {quay: {type: string, description: "The quay's code, such as <A7> & so on"}}
            required: [quay]
            query: Show the frozen cargo data for quay A7.
            query_implied: Show cargo data of kind 1 for quay A7.
          - name: harbour_cargo_liquid
            qualifier: liquid
            description: List cargo waiting at a harbour quay, liquid only.
            parameters: {quay: {type: string, description: "The quay's code, such as <A7> & so on"}}
            required: [quay]
            query: Show the liquid cargo data for quay A7.
            query_implied: Show cargo data of kind 2 for quay A7.
          - name: harbour_cargo_timber
            qualifier: timber
            description: List cargo waiting at a harbour quay, timber only.
            parameters: {quay: {type: string, description: "The quay's code, such as <A7> & so on"}}
            required: [quay]
            query: Show the timber cargo data for quay A7.
            query_implied: Show cargo data of kind 3 for quay A7.
          - name: harbour_cargo_livestock
            qualifier: livestock
            description: List cargo waiting at a harbour quay, livestock only.
            parameters: {quay: {type: string, description: "The quay's code, such as <A7> & so on"}, tags: {type: array, items: {type: string, enum: [new, old]}, maxItems: 2}}
            required: [quay]
            query: Show the livestock cargo data for quay A7.
            query_implied: Show cargo data of kind 4 for quay A7.
      - id: fee
        description_terse: Get fees charged at a harbour quay.
        variants:
          - name: harbour_fee_mooring
            qualifier: mooring
            description: Get fees charged at a harbour quay, mooring only.
            parameters: {quay: {type: string, description: "The quay's code, such as <A7> & so on"}}
            required: [quay]
            query: Show the mooring fee data for quay A7.
            query_implied: Show fee data of kind 1 for quay A7.
          - name: harbour_fee_pilotage
            qualifier: pilotage
            description: Get fees charged at a harbour quay, pilotage only.
            parameters: {quay: {type: string, description: "The quay's code, such as <A7> & so on"}}
            required: [quay]
            query: Show the pilotage fee data for quay A7.
            query_implied: Show fee data of kind 2 for quay A7.
          - name: harbour_fee_towing
            qualifier: towing
            description: Get fees charged at a harbour quay, towing only.
            parameters: {quay: {type: string, description: "The quay's code, such as <A7> & so on"}}
            required: [quay]
            query: Show the towing fee data for quay A7.
            query_implied: Show fee data of kind 3 for quay A7.
          - name: harbour_fee_fuel
            qualifier: fuel
            description: Get fees charged at a harbour quay, fuel only.
            parameters: {quay: {type: string, description: "The quay's code, such as <A7> & so on"}, tags: {type: array, items: {type: string, enum: [new, old]}, maxItems: 2}}
            required: [quay]
            query: Show the fuel fee data for quay A7.
            query_implied: Show fee data of kind 4 for quay A7.
  - id: theatre
    families:
      - id: seat
        description_terse: List seats for a theatre show.
        variants:
          - name: theatre_seat_stalls
            qualifier: stalls
            description: List seats for a theatre show, stalls only.
            parameters: {show: {type: string, description: "The show's code, such as <A7> & so on"}}
            required: [show]
            query: Show the stalls seat data for show A7.
            query_implied: Show seat data of kind 1 for show A7.
          - name: theatre_seat_balcony
            qualifier: balcony
            description: List seats for a theatre show, balcony only.
            parameters: {show: {type: string, description: "The show's code, such as <A7> & so on"}}
            required: [show]
            query: Show the balcony seat data for show A7.
            query_implied: Show seat data of kind 2 for show A7.
          - name: theatre_seat_box
            qualifier: box
            description: List seats for a theatre show, box only.
            parameters: {show: {type: string, description: "The show's code, such as <A7> & so on"}}
            required: [show]
            query: Show the box seat data for show A7.
            query_implied: Show seat data of kind 3 for show A7.
          - name: theatre_seat_gallery
            qualifier: gallery
            description: List seats for a theatre show, gallery only.
            parameters: {show: {type: string, description: "The show's code, such as <A7> & so on"}, tags: {type: array, items: {type: string, enum: [new, old]}, maxItems: 2}}
            required: [show]
            query: Show the gallery seat data for show A7.
            query_implied: Show seat data of kind 4 for show A7.
      - id: cue
        description_terse: Get cue sheets for a theatre show.
        variants:
          - name: theatre_cue_lighting
            qualifier: lighting
            description: Get cue sheets for a theatre show, lighting only.
            parameters: {show: {type: string, description: "The show's code, such as <A7> & so on"}}
            required: [show]
            query: Show the lighting cue data for show A7.
            query_implied: Show cue data of kind 1 for show A7.
          - name: theatre_cue_sound
            qualifier: sound
            description: Get cue sheets for a theatre show, sound only.
            parameters: {show: {type: string, description: "The show's code, such as <A7> & so on"}}
            required: [show]
            query: Show the sound cue data for show A7.
            query_implied: Show cue data of kind 2 for show A7.
          - name: theatre_cue_curtain
            qualifier: curtain
            description: Get cue sheets for a theatre show, curtain only.
            parameters: {show: {type: string, description: "The show's code, such as <A7> & so on"}}
            required: [show]
            query: Show the curtain cue data for show A7.
            query_implied: Show cue data of kind 3 for show A7.
          - name: theatre_cue_smoke
            qualifier: smoke
            description: Get cue sheets for a theatre show, smoke only.
            parameters: {show: {type: string, description: "The show's code, such as <A7> & so on"}, tags: {type: array, items: {type: string, enum: [new, old]}, maxItems: 2}}
            required: [show]
            query: Show the smoke cue data for show A7.
            query_implied: Show cue data of kind 4 for show A7.
      - id: costume
        description_terse: List costumes of a theatre show.
        variants:
          - name: theatre_costume_torn
            qualifier: torn
            description: List costumes of a theatre show, torn only.
            parameters: {show: {type: string, description: "The show's code, such as <A7> & so on"}}
            required: [show]
            query: Show the torn costume data for show A7.
            query_implied: Show costume data of kind 1 for show A7.
          - name: theatre_costume_washed
            qualifier: washed
            description: List costumes of a theatre show, washed only.
            parameters: {show: {type: string, description: "The show's code, such as <A7> & so on"}}
            required: [show]
            query: Show the washed costume data for show A7.
            query_implied: Show costume data of kind 2 for show A7.
          - name: theatre_costume_borrowed
            qualifier: borrowed
            description: List costumes of a theatre show, borrowed only.
            parameters: {show: {type: string, description: "The show's code, such as <A7> & so on"}}
            required: [show]
            query: Show the borrowed costume data for show A7.
            query_implied: Show costume data of kind 3 for show A7.
          - name: theatre_costume_missing
            qualifier: missing
            description: List costumes of a theatre show, missing only.
            parameters: {show: {type: string, description: "The show's code, such as <A7> & so on"}, tags: {type: array, items: {type: string, enum: [new, old]}, maxItems: 2}}
            required: [show]
            query: Show the missing costume data for show A7.
            query_implied: Show costume data of kind 4 for show A7.
      - id: review
        description_terse: List reviews of a theatre show.
        variants:
          - name: theatre_review_newspaper
            qualifier: newspaper
            description: List reviews of a theatre show, newspaper only.
            parameters: {show: {type: string, description: "The show's code, such as <A7> & so on"}}
            required: [show]
            query: Show the newspaper review data for show A7.
            query_implied: Show review data of kind 1 for show A7.
          - name: theatre_review_radio
            qualifier: radio
            description: List reviews of a theatre show, radio only.
            parameters: {show: {type: string, description: "The show's code, such as <A7> & so on"}}
            required: [show]
            query: Show the radio review data for show A7.
            query_implied: Show review data of kind 2 for show A7.
          - name: theatre_review_audience
            qualifier: audience
            description: List reviews of a theatre show, audience only.
            parameters: {show: {type: string, description: "The show's code, such as <A7> & so on"}}
            required: [show]
            query: Show the audience review data for show A7.
            query_implied: Show review data of kind 3 for show A7.
          - name: theatre_review_blog
            qualifier: blog
            description: List reviews of a theatre show, blog only.
            parameters: {show: {type: string, description: "The show's code, such as <A7> & so on"}, tags: {type: array, items: {type: string, enum: [new, old]}, maxItems: 2}}
            required: [show]
            query: Show the blog review data for show A7.
            query_implied: Show review data of kind 4 for show A7.
