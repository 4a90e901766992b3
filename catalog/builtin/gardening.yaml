id: gardening
families:
  - id: plant_calendar
    description_terse: Get the season for a garden task on a plant.
    variants:
      - name: get_sowing_season
        qualifier: sowing
        description: Get the sowing season for a plant from the garden calendar, with depth and spacing for growing under cover or outside.
        parameters:
          plant: {type: string, description: Plant name}
        required: [plant]
        query: When is the sowing season for sweet peas?
        query_arguments: {plant: sweet peas}
        query_implied: I've got a packet of carrot seeds. When do they go in the ground?
      - name: get_pruning_season
        qualifier: pruning
        description: Get a plant's pruning season from the garden calendar, and how much of the year's growth to remove.
        parameters:
          plant: {type: string, description: Plant name}
        required: [plant]
        query: What's the right month for pruning wisteria?
        query_arguments: {plant: wisteria}
        query_implied: My roses have got tall and straggly. When should I take the shears to them?
      - name: get_harvest_season
        qualifier: harvest
        description: Get the harvest season that the garden calendar gives for a plant, along with signs that it has finished growing.
        parameters:
          plant: {type: string, description: Plant name}
        required: [plant]
        query: Harvest time for garlic?
        query_arguments: {plant: garlic}
        query_implied: When will my gooseberries be ready to pick and eat?
      - name: get_fertilizing_season
        qualifier: fertilizing
        description: Get the fertilizing season for a plant. The garden calendar also says how often to repeat while it is growing.
        parameters:
          plant: {type: string, description: Plant name}
        required: [plant]
        query: Tell me when I should be fertilizing my lemon tree.
        query_arguments: {plant: lemon tree}
        query_implied: At what point in the year do hydrangeas want their dose of Miracle-Gro?
  - id: pest_control
    description_terse: Advise on protecting a garden plant from a pest.
    variants:
      - name: advise_aphid_control
        qualifier: aphid
        description: Advise on aphid control for a garden plant, starting with natural predators and soap sprays before any stronger pest treatment.
        parameters:
          plant: {type: string, description: Plant name}
        required: [plant]
        query: How do I deal with an aphid attack on my broad beans?
        query_arguments: {plant: broad beans}
        query_implied: The tips of my roses are sticky and crawling with tiny green insects. What do I do?
      - name: advise_slug_control
        qualifier: slug
        description: Advise on slug control around a plant, comparing traps and barriers that stop the pest without harming garden wildlife.
        parameters:
          plant: {type: string, description: Plant name}
        required: [plant]
        query: I need slug control tips for lettuce.
        query_arguments: {plant: lettuce}
        query_implied: Every morning my hostas have new holes and silvery trails of slime. How can I stop it?
      - name: advise_deer_control
        qualifier: deer
        description: Advise on deer control for a plant, covering the fences and repellents that keep this pest out of a garden.
        parameters:
          plant: {type: string, description: Plant name}
        required: [plant]
        query: What keeps deer off tulips?
        query_arguments: {plant: tulips}
        query_implied: Something with hooves and antlers is stripping my young apple trees overnight. Any advice?
      - name: advise_bird_control
        qualifier: bird
        description: Advise on humane bird control for a garden plant, such as netting and scarers, and when the pest does most damage.
        parameters:
          plant: {type: string, description: Plant name}
        required: [plant]
        query: Suggest some bird protection for my blueberries.
        query_arguments: {plant: blueberries}
        query_implied: Pigeons and starlings get my cherries before I do. Help!
  - id: plant_suggestions
    description_terse: Suggest plants for a difficult garden site.
    variants:
      - name: suggest_shade_plants
        qualifier: shade
        description: Suggest garden plants of one kind that grow well in shade, noting how little light each plant will tolerate.
        parameters:
          kind: {type: string, description: Kind of plant such as shrubs}
        required: [kind]
        query: Suggest some perennials for shade.
        query_arguments: {kind: perennials}
        query_implied: Which shrubs would be happy behind a tall wall where the sun never reaches?
      - name: suggest_drought_plants
        qualifier: drought
        description: Suggest plants that tolerate drought. Each garden plant of the chosen kind will grow without irrigation once established.
        parameters:
          kind: {type: string, description: Kind of plant such as shrubs}
        required: [kind]
        query: What trees cope well with drought?
        query_arguments: {kind: trees}
        query_implied: We're in Phoenix, it hasn't rained for months and hoses are banned. What ground cover would survive?
      - name: suggest_coastal_plants
        qualifier: coastal
        description: Suggest plants of a given kind for a coastal garden, where a plant must tolerate salt and gales to grow.
        parameters:
          kind: {type: string, description: Kind of plant such as shrubs}
        required: [kind]
        query: I'm looking for hedging for a coastal garden.
        query_arguments: {kind: hedging}
        query_implied: Our cottage is right above the beach and catches the spray off the waves. Which climbers could take that?
      - name: suggest_bog_plants
        qualifier: bog
        description: Suggest bog plants of one kind, for a garden site where a plant has to tolerate growing in saturated soil.
        parameters:
          kind: {type: string, description: Kind of plant such as shrubs}
        required: [kind]
        query: Recommend grasses for a bog garden.
        query_arguments: {kind: grasses}
        query_implied: The bottom of the yard squelches underfoot all year round. Which flowers would like it there?
  - id: supply_estimate
    description_terse: Estimate how much of a material a garden area needs.
    variants:
      - name: estimate_mulch_needed
        qualifier: mulch
        description: Estimate the bags of mulch needed to cover a garden area, leaving a gap around each plant.
        parameters:
          area: {type: number, description: Area in square meters}
        required: [area]
        query: How much mulch do I need for 25 square meters?
        query_arguments: {area: 25}
        query_implied: I want to spread bark chips over 18 square meters of borders to keep the weeds down. How much should I buy?
      - name: estimate_gravel_needed
        qualifier: gravel
        description: Estimate the tonnes of gravel needed to cover a garden area where no plant is to grow, at five centimeters deep.
        parameters:
          area: {type: number, description: Area in square meters}
        required: [area]
        query: Estimate the gravel for a 40 square meter driveway.
        query_arguments: {area: 40}
        query_implied: I'm making a path of those little stones that crunch when you walk, 12 square meters in all. What quantity do I order?
      - name: estimate_turf_needed
        qualifier: turf
        description: Estimate the rolls of turf needed to cover a garden area, allowing five percent for trimming around plant beds.
        parameters:
          area: {type: number, description: Area in square meters}
        required: [area]
        query: Turf for 60 square meters, how many rolls?
        query_arguments: {area: 60}
        query_implied: We'd like an instant lawn on 85 square meters of bare earth. How much do we have to get?
      - name: estimate_compost_needed
        qualifier: compost
        description: Estimate the liters of compost needed to enrich a garden area before anything is planted, for strong plant growth.
        parameters:
          area: {type: number, description: Area in square meters}
        required: [area]
        query: Work out how much compost a 15 square meter plot takes.
        query_arguments: {area: 15}
        query_implied: How much well-rotted kitchen and leaf waste should I dig into a 20 square meter vegetable patch?
